package champion

func (b *bot) drawLayers() {}
