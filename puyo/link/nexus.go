package link

// The older links of the Puyo Nexus chain simulator: ?w=W&h=H&hr=HIDDEN&chain=CELLS.

import (
	"strings"

	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/puyo"
)

var nexusCells = alphabet{
	"0.4R7G5B6Y8P1#A%a%",
	map[byte]string{'2': "a block", '3': "iron", 'B': "a point puyo", 'C': "a sun puyo"},
}

func (r *reader) readNexus(path, query textin.Line) error {
	r.Format = "a Puyo Nexus link"
	if strings.Contains(path.Text, "chain/") || strings.HasPrefix(query.Text, "id=") {
		return path.Errorf("a /chain/ID link is a key in the site's database, and cannot be decoded offline; give a link with chain=, or type the grid")
	}
	values, err := parameters(query, "w", "h", "hr", "chain")
	if err != nil {
		return err
	}
	cells, ok := values["chain"]
	if !ok {
		return cutOff(query, `it has no "chain"`)
	}
	sizes := []struct {
		key, name          string
		value, least, most int
	}{
		{"w", "width", puyo.TsuWidth, 3, 16},
		{"h", "height", puyo.TsuVisible, 6, 26},
		{"hr", "number of hidden rows", puyo.TsuHeight - puyo.TsuVisible, 0, 2},
	}
	for i, size := range sizes {
		text, given := values[size.key]
		if !given {
			continue
		}
		if sizes[i].value, err = text.Int("the "+size.name, size.least, size.most); err != nil {
			return err
		}
		if sizes[i].value != size.value && r.Rules == puyo.Tsu {
			return text.Errorf("a %s of %s is not supported under the tsu rules, where it is %d; "+
				"the general rules take any width, but have no ceiling and no hidden row", size.name, text.Text, size.value)
		}
	}
	r.Field = make(puyo.Field, sizes[0].value)
	return r.readCells(cells, nexusCells, sizes[1].value+sizes[2].value)
}
