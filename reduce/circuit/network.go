package circuit

import (
	"context"

	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/engine/sat"
	"github.com/tsume/tsume/internal/logic"
)

// A network is Boolean functions of some inputs, as gates that are made once
// each. So two functions that are put together in the same way are the same
// signal, and comparing them takes no search.
type network struct {
	gates []gate // operands first; gate 0 is the constant
	made  map[gate]signal
}

// A signal is twice a gate's index, plus one if it is negated.
type signal int32

const (
	never signal = iota
	always
)

func (s signal) not() signal { return s ^ 1 }

// is returns the signal that says that s has a value.
func (s signal) is(value bool) signal {
	if value {
		return s
	}
	return s.not()
}

type gate struct {
	op   logic.Op // Constant, Variable, And or Xor
	a, b signal
}

// gateBytes is what a gate takes, with its entry in the map.
const gateBytes = 64

func newNetwork() *network {
	return &network{gates: []gate{{op: logic.Constant}}, made: map[gate]signal{}}
}

func (n *network) add(g gate) signal {
	n.gates = append(n.gates, g)
	return signal(2 * (len(n.gates) - 1))
}

func (n *network) input() signal { return n.add(gate{op: logic.Variable}) }

func (n *network) inputs(count int) []signal {
	signals := make([]signal, count)
	for i := range signals {
		signals[i] = n.input()
	}
	return signals
}

func (n *network) once(op logic.Op, a, b signal) signal {
	g := gate{op, min(a, b), max(a, b)}
	s, found := n.made[g]
	if !found {
		s = n.add(g)
		n.made[g] = s
	}
	return s
}

func (n *network) and(a, b signal) signal {
	switch a, b = min(a, b), max(a, b); {
	case a == never || a == b.not():
		return never
	case a == always || a == b:
		return b
	}
	return n.once(logic.And, a, b)
}

func (n *network) or(a, b signal) signal { return n.and(a.not(), b.not()).not() }

func (n *network) xor(a, b signal) signal {
	sign := (a ^ b) & 1
	switch a, b = min(a, b)&^1, max(a, b)&^1; a {
	case never:
		return b ^ sign
	case b:
		return sign
	}
	return n.once(logic.Xor, a, b) ^ sign
}

// pick returns the signal that is then if s is true, and otherwise if not.
func (n *network) pick(s, then, otherwise signal) signal {
	switch {
	case then == otherwise:
		return then
	case then == otherwise.not():
		return n.xor(s, otherwise)
	case then == always:
		return n.or(s, otherwise)
	case otherwise == always:
		return n.or(s.not(), then)
	}
	return n.or(n.and(s, then), n.and(s.not(), otherwise))
}

// formula returns the value of a formula of the given variables.
func (n *network) formula(tree logic.Tree, variables []signal) signal {
	values := make([]signal, len(tree))
	for i, node := range tree {
		switch node.Op {
		case logic.Variable:
			values[i] = variables[node.Left]
		case logic.Constant:
			values[i] = always.is(node.Left == 1)
		case logic.Not:
			values[i] = values[node.Left].not()
		case logic.And:
			values[i] = n.and(values[node.Left], values[node.Right])
		case logic.Or:
			values[i] = n.or(values[node.Left], values[node.Right])
		case logic.Xor:
			values[i] = n.xor(values[node.Left], values[node.Right])
		}
	}
	return values[tree.Root()]
}

// A state is the values of all gates, for 64 assignments of the inputs at once.
type state []uint64

func (v state) bits(s signal) uint64 { return v[s/2] ^ -uint64(s&1) }
func (v state) value(s signal) bool  { return v.bits(s)&1 == 1 }

func (v state) values(signals []signal) Assignment {
	a := make(Assignment, len(signals))
	for i, s := range signals {
		a[i] = v.value(s)
	}
	return a
}

func (v state) set(input signal, value bool) {
	if v[input/2] = 0; value {
		v[input/2] = 1
	}
}

// run fills in the gates of a state whose inputs are set.
func (n *network) run(v state) state {
	for i, g := range n.gates {
		switch g.op {
		case logic.And:
			v[i] = v.bits(g.a) & v.bits(g.b)
		case logic.Xor:
			v[i] = v.bits(g.a) ^ v.bits(g.b)
		}
	}
	return v
}

// A prover asks the SAT engine about a network, which may go on growing. It
// encodes only the gates that its questions depend on.
type prover struct {
	net    *network
	solver *sat.Solver
	lits   map[signal]sat.Lit
}

func newProver(n *network, memory *budget.Memory) *prover {
	return &prover{n, sat.New(memory), map[signal]sat.Lit{}}
}

func (p *prover) close() { p.solver.Close() }

func (p *prover) lit(s signal) sat.Lit {
	l, found := p.lits[s&^1]
	if !found {
		l = p.solver.NewVar()
		p.lits[s&^1] = l
		switch g := p.net.gates[s/2]; g.op {
		case logic.Constant:
			p.solver.Add(l.Not())
		case logic.And:
			a, b := p.lit(g.a), p.lit(g.b)
			p.solver.Add(l.Not(), a)
			p.solver.Add(l.Not(), b)
			p.solver.Add(l, a.Not(), b.Not())
		case logic.Xor:
			a, b := p.lit(g.a), p.lit(g.b)
			for _, value := range []bool{false, true} {
				p.solver.Add(a.Is(value), b.Is(value), l.Not())
				p.solver.Add(a.Is(value), b.Is(!value), l)
			}
		}
	}
	return l.Is(s&1 == 0)
}

// find returns a state in which all the signals are true, or nil if there is none.
func (p *prover) find(ctx context.Context, signals ...signal) (state, error) {
	lits := make([]sat.Lit, len(signals))
	for i, s := range signals {
		lits[i] = p.lit(s)
	}
	if status, err := p.solver.Solve(ctx, lits...); status != sat.Satisfiable {
		return nil, err
	}
	v := make(state, len(p.net.gates))
	for s, l := range p.lits {
		v.set(s, p.solver.Value(l))
	}
	return p.net.run(v), nil
}

// equal returns the signal that says that the inputs have an assignment's values.
func (n *network) equal(inputs []signal, a Assignment) signal {
	all := always
	for i, value := range a {
		all = n.and(all, inputs[i].is(value))
	}
	return all
}

// differ returns the signal that says that two lists are not the same.
func (n *network) differ(a, b []signal) signal {
	some := never
	for i := range a {
		some = n.or(some, n.xor(a[i], b[i]))
	}
	return some
}
