package papers

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tsume/tsume/internal/cert"
	"github.com/tsume/tsume/internal/question"
	"github.com/tsume/tsume/internal/textin"
)

type verifyJSON struct {
	Valid  bool   `json:"valid"`
	Kind   string `json:"kind"`
	Claim  string `json:"claim"`
	Reason string `json:"reason,omitempty"`
}

func verify(topics []question.Topic) question.Question {
	return question.Question{
		Name: "verify",
		Args: "CERT",
		Help: `Check a certificate by the plain rules, and say what it proves

CERT is a file that --cert wrote, - for standard input, or the folder of a
table; of a large table, a sample is checked. No solver takes part. An invalid
one makes the exit code 1.`,
		Example: "tsume antislide min 5x5 --cert fewest.cert\ntsume verify fewest.cert",
		Bind: func(fs *pflag.FlagSet) question.Run {
			seed := question.Seed(fs)
			return func(ctx context.Context, env question.Env) (question.Answer, error) {
				name := env.Args[0]
				v, err := check(ctx, env, topics, name, *seed)
				if err != nil {
					return question.Answer{}, question.Input{Name: name}.Locate(err)
				}
				if v.Valid {
					return question.Answer{JSON: verifyJSON{true, v.Kind, v.Claim, ""}, Text: "Valid. It proves: " + v.Claim}, nil
				}
				reason := question.Input{Name: name}.Locate(v.Fault).Error()
				return question.Answer{JSON: verifyJSON{false, v.Kind, "nothing", reason}, Text: "Invalid: " + reason, Failed: true}, nil
			}
		},
	}
}

func check(ctx context.Context, env question.Env, topics []question.Topic, name string, seed uint64) (cert.Verdict, error) {
	if env.Files.Kind(name) == question.Folder {
		dir, err := env.Files.Dir(name)
		if err != nil {
			return cert.Verdict{}, err
		}
		for _, topic := range topics {
			if topic.VerifyDir != nil {
				return topic.VerifyDir(ctx, dir, seed, env.Options)
			}
		}
		return cert.Verdict{}, textin.Errorf("this is a folder, not a certificate")
	}
	f, err := env.Files.Open(name)
	if err != nil {
		return cert.Verdict{}, err
	}
	defer f.Close()
	var kinds []cert.Kind
	for _, topic := range topics {
		kinds = append(kinds, topic.Kinds...)
	}
	return cert.Verify(ctx, f, kinds, env.Options)
}
