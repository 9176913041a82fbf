package dd

import (
	"iter"
	"math"
	"math/bits"
	"sync"

	"github.com/tsume/tsume/internal/budget"
)

const (
	chunkWords   = 512
	chunkRecords = 4 // the fewest that a chunk must hold
	maxSlabWords = 1 << 20
)

// A pool hands out the chunks that layers are stored in. A shard's chunks return
// as soon as it has been read, so a sweep holds little more than one layer.
type pool struct {
	memory *budget.Memory
	mu     sync.Mutex
	free   map[int][][]uint64 // by size
	words  int                // allocated so far
}

func (p *pool) get(stride int) ([]uint64, error) {
	size := max(chunkWords, 1<<bits.Len(uint(chunkRecords*stride-1)))
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free[size]) == 0 {
		chunks := max(1, min(p.words/4, maxSlabWords, int(p.memory.Left()/64))/size)
		slab, err := budget.Make[uint64](p.memory, chunks*size, statesName)
		if err != nil {
			return nil, err
		}
		p.words += len(slab)
		for ; len(slab) > 0; slab = slab[size:] {
			p.free[size] = append(p.free[size], slab[:0:size])
		}
	}
	free := p.free[size]
	p.free[size] = free[:len(free)-1]
	return free[len(free)-1], nil
}

func (p *pool) put(chunks [][]uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, chunk := range chunks {
		p.free[cap(chunk)] = append(p.free[cap(chunk)], chunk[:0])
	}
}

// A Layer is the states after some steps, with their counts, dealt into shards.
type Layer struct {
	step int
	format
	plan
	shards  [][][]uint64 // each a list of chunks of whole records
	states  int          // records
	weight  float64      // the sum of all counts is below this many units of the top limb
	repeats bool         // a state may have several records, all in one shard
	kept    bool         // it outlives being read
}

// Step returns the number of steps that led to the layer.
func (l *Layer) Step() int { return l.step }

// records yields every record.
func (l *Layer) records() iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		stride := l.stride()
		for _, shard := range l.shards {
			for _, chunk := range shard {
				for ; len(chunk) > 0; chunk = chunk[stride:] {
					if !yield(chunk[:stride]) {
						return
					}
				}
			}
		}
	}
}

// bitsAfter bounds the length of any count after the given steps.
func (l *Layer) bitsAfter(steps []Step) float64 {
	n := math.Log2(l.weight+1) + float64(64*(l.limbs-1)) + 1 // one more for rounding
	for _, step := range steps {
		n += math.Log2(float64(max(step.Fanout, 1)))
	}
	return n
}

// A dealer is one worker's part of a layer that is being written.
type dealer struct {
	layer  *Layer
	pool   *pool
	open   [][]uint64   // the chunk being filled, for each shard
	full   [][][]uint64 // the others
	states int
	weight float64
}

func newDealer(l *Layer, p *pool) *dealer {
	return &dealer{layer: l, pool: p, open: make([][]uint64, 1<<l.shardBits), full: make([][][]uint64, 1<<l.shardBits)}
}

// deal copies records of format f into their shards, with more limbs if the layer has more.
func (d *dealer) deal(f format, records []uint64) (err error) {
	mask, shift := d.layer.mask, 64-d.layer.shardBits
	from, to := f.stride(), d.layer.stride()
	weight := 0.0
	d.states += len(records) / from
	for ; len(records) > 0; records = records[from:] {
		var h uint64
		for i, m := range mask {
			h = (h ^ records[i]&m) * shardMultiplier
			h = (h ^ h>>32) * shardMultiplier
		}
		shard := h >> shift
		chunk := d.open[shard]
		if len(chunk)+to > cap(chunk) {
			if chunk != nil {
				d.full[shard] = append(d.full[shard], chunk)
			}
			if chunk, err = d.pool.get(to); err != nil {
				d.open[shard] = nil
				return err
			}
		}
		record := chunk[len(chunk) : len(chunk)+to]
		for i, word := range records[:from] { //nolint:staticcheck // for a word or two, a loop beats the call to copy
			record[i] = word
		}
		for i := from; i < to; i++ {
			record[i] = 0
		}
		d.open[shard] = chunk[:len(chunk)+to]
		weight += float64(int64(record[to-1]>>1) + 1)
	}
	d.weight += 2 * weight
	return nil
}

// finish hands the dealer's chunks to its layer.
func (d *dealer) finish() {
	l := d.layer
	if l.shards == nil {
		l.shards = make([][][]uint64, len(d.open))
	}
	for shard, chunk := range d.open {
		if l.shards[shard] = append(l.shards[shard], d.full[shard]...); chunk != nil {
			l.shards[shard] = append(l.shards[shard], chunk)
		}
	}
	l.states, l.weight = l.states+d.states, l.weight+d.weight
}
