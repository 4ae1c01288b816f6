package httpapi

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/scrim/scrim/games/kart"
)

func TestAGetRepeatsNoError(t *testing.T) {
	state, err := kart.NewState(0, 2)
	if err != nil {
		t.Fatal(err)
	}
	s := &server{teams: map[string]*team{"key": newTeam()}}
	s.teams["key"].publish(newReply(kart.AppendReply(nil, state.Observe(0), true, `bad,"inGame":move`)))
	response := httptest.NewRecorder()
	s.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path+"?apiKey=key", nil))
	if want := kart.AppendReply(nil, state.Observe(0), true, ""); !bytes.Equal(response.Body.Bytes(), want) {
		t.Errorf("got %s, want %s", response.Body, want)
	}
}
