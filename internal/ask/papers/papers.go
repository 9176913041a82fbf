// Package papers has the two questions that span all games: reproduce and verify.
package papers

import "github.com/tsume/tsume/internal/question"

// Topic returns the questions that check the claims and certificates of topics.
func Topic(topics []question.Topic) question.Topic {
	var claims []question.Claim
	for _, topic := range topics {
		claims = append(claims, topic.Claims...)
	}
	return question.Topic{Questions: []question.Question{reproduce(claims), verify(topics)}}
}
