// Package audit helps the audits to write their reports.
package audit

import (
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/reduce"
)

// Proved records a step of the argument.
func Proved(r *reduce.Report, format string, args ...any) {
	r.Checked = append(r.Checked, fmt.Sprintf(format, args...))
}

// Pass ends the report with a pass.
func Pass(r *reduce.Report, format string, args ...any) {
	r.Verdict, r.Reason = reduce.Pass, fmt.Sprintf(format, args...)
}

// Fail ends the report with a failure.
func Fail(r *reduce.Report, format string, args ...any) {
	r.Verdict, r.Reason = reduce.Fail, fmt.Sprintf(format, args...)
}

// ErrGaveUp is wrapped by the error of an audit whose method does not reach the board.
var ErrGaveUp = fmt.Errorf("%w of what the audit can decide", tsume.ErrLimit)

// GiveUp returns such an error, with its reason.
func GiveUp(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrGaveUp, fmt.Sprintf(format, args...))
}
