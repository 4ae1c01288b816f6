package emit

import (
	"fmt"
	"testing"
)

func TestAgreesWithFmt(t *testing.T) {
	for n := -10; n < 11_000; n++ {
		if got, want := string(Line(Int([]byte("a"), "b", n), n, 7, n)), fmt.Sprintf("ab%d%d 7 %d\n", n, n, n); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
