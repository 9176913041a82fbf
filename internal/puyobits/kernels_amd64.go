//go:build !purego

package puyobits

import "golang.org/x/sys/cpu"

var (
	useAVX2   = cpu.X86.HasAVX2
	useAVX512 = useAVX2 && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512BITALG
)

//go:noescape
func landAVX2(to, from *Field, p *Placement)

//go:noescape
func playAVX2(t *Trace, f *Field, p *Placement) int

//go:noescape
func playAVX512(t *Trace, f *Field, p *Placement) int

//go:noescape
func probeAVX2(f *Field, p *probe) uint32
