package rules_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/preflight/preflight/rules"
	"github.com/preflight/preflight/scanner"
)

func ExampleTokens() {
	docs := fstest.MapFS{"runbook.md": {Data: []byte(
		"Join coupons on orders.coupon_id.\nNot coupon_ids, old_coupons or Coupons.\nAsk legacy-billing.\n")}}
	rule := rules.Tokens("gone", []string{"coupon_id", "coupons", "legacy-billing", "coupons", ""})

	result, err := scanner.Scan(context.Background(), docs, []string{"runbook.md"}, []scanner.Rule{rule}, scanner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Candidates {
		fmt.Printf("%s:%d:%d %s\n", c.Path, c.Line, c.Column, c.Message)
	}
	// Output:
	// runbook.md:1:6 coupons
	// runbook.md:1:24 coupon_id
	// runbook.md:3:5 legacy-billing
}
