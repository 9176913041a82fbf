package figure

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"math"
	"strconv"
)

// baselineDrop is how far the baseline lies under the middle of the text, in ems.
const baselineDrop = 0.35

func number(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) }

func writeSVG(w io.Writer, c canvas, title string) error {
	b := bufio.NewWriter(w)
	fmt.Fprintf(b, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s" role="img" `+
		`font-family="Helvetica, Arial, sans-serif" fill="none" stroke-linecap="round" stroke-linejoin="round">`+"\n", number(c.width), number(c.height))
	if title != "" {
		fmt.Fprintf(b, "<title>%s</title>\n", html.EscapeString(printable(title)))
	}
	b.WriteString(`<rect width="100%" height="100%" fill="#FFFFFF"/>` + "\n")
	for _, m := range c.marks {
		at := m.points[0]
		switch {
		case m.text != "":
			fmt.Fprintf(b, `<text x="%s" y="%s" font-size="%s"%s>%s</text>`, number(at.x), number(at.y+baselineDrop*m.size), number(m.size), svgStyle(m), html.EscapeString(m.text))
		case m.radius > 0:
			fmt.Fprintf(b, `<circle cx="%s" cy="%s" r="%s"%s/>`, number(at.x), number(at.y), number(m.radius), svgStyle(m))
		case m.tip != "":
			fmt.Fprintf(b, `<path d="%s"%s pointer-events="all"><title>%s</title></path>`, svgPath(m), svgStyle(m), html.EscapeString(m.tip))
		default:
			fmt.Fprintf(b, `<path d="%s"%s/>`, svgPath(m), svgStyle(m))
		}
		b.WriteByte('\n')
	}
	b.WriteString("</svg>\n")
	return b.Flush()
}

func svgPath(m mark) string {
	path := "M"
	for i, p := range m.points {
		if i > 0 {
			path += " "
		}
		path += number(p.x) + " " + number(p.y)
	}
	if !m.open {
		path += "Z"
	}
	return path
}

func svgStyle(m mark) string {
	style := ""
	if m.fill != None {
		style += ` fill="#` + m.fill.Hex() + `"`
	}
	if m.stroke != None {
		style += ` stroke="#` + m.stroke.Hex() + `" stroke-width="` + number(m.width) + `"`
	}
	if m.text != "" && !m.left {
		style += ` text-anchor="middle"`
	}
	if m.bold {
		style += ` font-weight="bold"`
	}
	return style
}
