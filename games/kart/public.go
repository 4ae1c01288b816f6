package kart

import "bytes"

// AppendPublicScene leaves out the karts' orders.
func (*State) AppendPublicScene(text, scene []byte) []byte {
	for {
		before, order, found := bytes.Cut(scene, []byte(`,"moveX":`))
		if text = append(text, before...); !found {
			return text
		}
		const nextField = `,"hitBy":`
		_, scene, _ = bytes.Cut(order, []byte(nextField))
		text = append(text, nextField...)
	}
}
