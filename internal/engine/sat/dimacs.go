package sat

import (
	"bufio"
	"strconv"
)

// A Printer is a Sink that counts variables and clauses, and writes the clauses
// as lines of DIMACS if it has a writer. Since the counts come first in a file,
// a formula is built twice.
type Printer struct {
	Out           *bufio.Writer
	Vars, Clauses int
}

// NewVar implements Sink.
func (p *Printer) NewVar() Lit {
	p.Vars++
	return Pos(p.Vars - 1)
}

// Add implements Sink.
func (p *Printer) Add(clause ...Lit) {
	if p.Clauses++; p.Out == nil {
		return
	}
	for _, l := range clause {
		p.Out.Write(append(strconv.AppendInt(p.Out.AvailableBuffer(), int64(l.DIMACS()), 10), ' '))
	}
	p.Out.WriteString("0\n")
}
