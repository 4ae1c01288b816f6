package games

import (
	"cmp"
	"fmt"

	"github.com/scrim/scrim/internal/endpoint"
	"github.com/scrim/scrim/match"
)

// Remote is a seat for a bot that someone starts by hand.
type Remote struct {
	// Address is where to listen, and Key what the bot must show. Either may be empty, for a free port and a random key.
	Address, Key string
	// Ready is told where to connect.
	Ready func(url, key string)
}

// switchboard holds the endpoints of one match.
type switchboard struct {
	game     string
	protocol endpoint.Protocol
	shared   *endpoint.Endpoint
	all      []*endpoint.Endpoint
}

// program returns how to run a player, relayed through an endpoint if it connects over the network.
func (s *switchboard) program(player Player) (*match.Program, error) {
	remote := player.Remote
	if remote == nil && (player.Program == nil || !endpoint.Connects(*player.Program)) {
		return player.Program, nil
	}
	if s.protocol.Handler == nil {
		return nil, fmt.Errorf("%s: bots of %s talk on stdin and stdout, not over the network", player.Name, s.game)
	}
	if remote == nil {
		// With an endpoint of its own, a bot whose name is built in can play against itself.
		own, err := s.open("")
		if err != nil {
			return nil, err
		}
		program, err := own.Seat(*player.Program, endpoint.NewKey())
		return &program, err
	}
	var err error
	if s.shared == nil {
		if s.shared, err = s.open(remote.Address); err != nil {
			return nil, err
		}
	}
	key := cmp.Or(remote.Key, endpoint.NewKey())
	program, err := s.shared.Seat(match.Program{}, key)
	if err == nil {
		remote.Ready(s.shared.URL, key)
	}
	return &program, err
}

func (s *switchboard) open(address string) (*endpoint.Endpoint, error) {
	opened, err := s.protocol.Open(address)
	if err == nil {
		s.all = append(s.all, opened)
	}
	return opened, err
}

func (s *switchboard) close() {
	for _, opened := range s.all {
		opened.Close()
	}
}
