// Package catalog is the explicit list of all questions.
package catalog

import (
	"github.com/tsume/tsume/internal/ask/antislide"
	"github.com/tsume/tsume/internal/ask/mines"
	"github.com/tsume/tsume/internal/ask/papers"
	"github.com/tsume/tsume/internal/ask/puyo"
	"github.com/tsume/tsume/internal/ask/quixo"
	"github.com/tsume/tsume/internal/ask/reduce"
	"github.com/tsume/tsume/internal/ask/wells"
	"github.com/tsume/tsume/internal/question"
)

// Topics returns every topic, in the order of the help.
func Topics() []question.Topic {
	topics := []question.Topic{
		antislide.Topic(),
		mines.Topic(),
		puyo.Topic(),
		quixo.Topic(),
		wells.Topic(),
		reduce.Topic(),
	}
	return append(topics, papers.Topic(topics))
}

// Questions returns every question.
func Questions() []question.Question {
	var questions []question.Question
	for _, topic := range Topics() {
		questions = append(questions, topic.Questions...)
	}
	return questions
}
