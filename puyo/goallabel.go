package puyo

// Goals as Ishikawa Puyo and pon2 label them, in Japanese.

import (
	"regexp"
	"strings"
	"sync"
)

var labelClasses = map[string]string{
	"": "all", "色": "colored", "おじゃま": "garbage", "お邪魔": "garbage",
	"赤": "red", "緑": "green", "青": "blue", "黄": "yellow", "紫": "purple",
}

// labelMeasures is keyed by a label's unit, and the word that says when it counts.
var labelMeasures = map[string]Measure{
	"連鎖": ChainLength, "色同時": StepColors, "個同時": StepPuyos, "箇所同時": StepGroups, "連結": GroupSize,
	"色": TotalColors, "個": TotalPuyos, "色累計": TotalColors, "個累計": TotalPuyos,
}

var labelForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(.*)ぷよ)?(?:(?:全て消す|全消し(?:する)?)|` +
		`(累計)?(ちょうど)?([0-9]+)(連鎖|色|個|箇所|連結)(以上)?で?(同時)?に?(?:する|消す)?)(?:べし)?$`)
})

// translateLabel returns one part of a goal in the words that parsePart reads.
// What is not a label is returned as it is.
func translateLabel(part string) string {
	found := labelForm().FindStringSubmatch(strings.ReplaceAll(part, " ", ""))
	if found == nil {
		return part
	}
	color, total, exactly, n, unit, orMore, atOnce := found[1], found[2], found[3], found[4], found[5], found[6], found[7]
	class, isClass := labelClasses[color]
	measure := labelMeasures[unit+total+atOnce]
	switch {
	case isClass && n == "":
		return "clear " + class
	case !isClass || measure == 0 || exactly != "" && orMore != "":
		return part
	}
	text := measureNames[measure]
	if color != "" {
		text += " " + class
	}
	if orMore != "" {
		return text + " >= " + n
	}
	return text + " = " + n
}
