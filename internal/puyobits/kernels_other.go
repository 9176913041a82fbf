//go:build !amd64 || purego

package puyobits

const useAVX2, useAVX512 = false, false

func landAVX2(_, _ *Field, _ *Placement)        { panic("puyobits: no assembly") }
func playAVX2(*Trace, *Field, *Placement) int   { panic("puyobits: no assembly") }
func playAVX512(*Trace, *Field, *Placement) int { panic("puyobits: no assembly") }
func probeAVX2(*Field, *probe) uint32           { panic("puyobits: no assembly") }
