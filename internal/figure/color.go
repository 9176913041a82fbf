package figure

import (
	"fmt"
	"image/color"
	"math"
)

// A Color is an opaque colour, written 0xffRRGGBB, or None.
type Color uint32

// The palette. The hues stay apart for most people with a colour deficiency,
// but no figure should rely on colour alone.
const (
	None   Color = 0
	White  Color = 0xffffffff
	Paper  Color = 0xfffaf9f6
	Light  Color = 0xffdedcd6
	Grey   Color = 0xff9a9a96
	Slate  Color = 0xff5c6370
	Dark   Color = 0xff22252b
	Red    Color = 0xffe0524d
	Green  Color = 0xff3fae7c
	Blue   Color = 0xff4a86d8
	Yellow Color = 0xfff2c744
	Purple Color = 0xffa06cd5
	Orange Color = 0xfff0913a
	Cyan   Color = 0xff62c6e0
	Pink   Color = 0xffee8fbb
	Olive  Color = 0xffa8bd4f
	Brown  Color = 0xffb08560
)

var hues = [...]Color{Red, Green, Blue, Yellow, Purple, Orange, Cyan, Pink, Olive, Brown}

// Hue returns the i-th of an endless series of colours, from 0.
func Hue(i int) Color {
	return hues[i%len(hues)].Mix(White, 0.25*float64(i/len(hues)%3))
}

// Heat returns the colour of p, from 0 (pale) to 1 (dark red). It darkens
// steadily, so it survives printing in grey.
func Heat(p float64) Color {
	stops := [...]Color{0xfffffbe0, 0xfffdd884, 0xfff79646, 0xffd7402b, 0xff7f1020}
	at := min(max(p, 0), 1) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	return stops[i].Mix(stops[i+1], at-float64(i))
}

// Mix returns c moved a share of the way to other.
func (c Color) Mix(other Color, share float64) Color {
	mixed := Color(0xff000000)
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c>>shift&0xff), float64(other>>shift&0xff)
		mixed |= Color(math.Round(from+(to-from)*share)) << shift
	}
	return mixed
}

// Hex returns c as RRGGBB.
func (c Color) Hex() string { return fmt.Sprintf("%06X", uint32(c&0xffffff)) }

func (c Color) rgba() color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff} }

// contrast returns the ink that shows on c.
func (c Color) contrast() Color {
	if v := c.rgba(); 299*int(v.R)+587*int(v.G)+114*int(v.B) < 130_000 {
		return White
	}
	return Dark
}
