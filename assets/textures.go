package assets

import (
	"image"
	"image/color"
)

// TextureSize is the length of a texture's edge, in pixels.
const TextureSize = 16

// Texture is the pictures on the faces of a terrain block.
type Texture struct{ Top, Side, Bottom *image.RGBA }

// PaintTexture returns the texture that the block catalog calls name.
func PaintTexture(name string) (Texture, bool) {
	patterns, ok := texturePatterns[name]
	if !ok {
		return Texture{}, false
	}
	return Texture{patterns[0].paint(), patterns[1].paint(), patterns[2].paint()}, true
}

// texturePatterns lists the top, the side and the bottom of each texture.
var texturePatterns = map[string][3]pattern{
	"floor":  {floorPattern, floorPattern, floorPattern},
	"stone":  {stonePattern, stonePattern, stonePattern},
	"dirt":   {dirtPattern, dirtPattern, dirtPattern},
	"grass":  {grassPattern, turfPattern, dirtPattern},
	"wood":   {ringsPattern, barkPattern, ringsPattern},
	"leaves": {leavesPattern, leavesPattern, leavesPattern},
	"sand":   {sandPattern, sandPattern, sandPattern},
	"glass":  {glassPattern, glassPattern, glassPattern},
	"ore":    {orePattern, orePattern, orePattern},
}

// pattern gives the colour of each pixel of a picture.
type pattern func(x, y int) color.RGBA

func (p pattern) paint() *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, TextureSize, TextureSize))
	for y := range TextureSize {
		for x := range TextureSize {
			img.SetRGBA(x, y, p(x, y))
		}
	}
	return img
}

// computeNoise returns deterministic noise from -1 to 1.
func computeNoise(x, y, seed int) float64 {
	hash := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77 ^ uint32(seed)*0xc2b2ae3d
	hash = (hash ^ hash>>15) * 0x2c1b3c6d
	hash = (hash ^ hash>>12) * 0x297a2d39
	return float64(hash>>16)/32767.5 - 1
}

// brighten returns the colour rgb, given as 0xRRGGBB, with each channel raised by fraction.
func brighten(rgb uint32, fraction float64) color.RGBA {
	channel := func(shift int) uint8 { return uint8(min(float64(rgb>>shift&255)*(1+fraction), 255)) }
	return color.RGBA{channel(16), channel(8), channel(0), 255}
}

// getEdgeShade returns a fraction that darkens two edges of a texture, so that builders can count blocks on open
// ground.
func getEdgeShade(x, y int) float64 {
	if x == 0 || y == 0 {
		return -0.06
	}
	return 0
}

func floorPattern(x, y int) color.RGBA {
	return brighten(0x3b3d48, 0.25*computeNoise(x/2, y/2, 1)+0.08*computeNoise(x, y, 2))
}

func stonePattern(x, y int) color.RGBA {
	return brighten(0xa3a7ad, 0.045*computeNoise((x+y/2*3)/5, y/2, 3)+0.02*computeNoise(x, y, 4)+1.5*getEdgeShade(x, y))
}

func dirtPattern(x, y int) color.RGBA {
	if computeNoise(x, y, 5) > 0.93 {
		return brighten(0xb59c80, 0)
	}
	return brighten(0x96704c, 0.07*computeNoise(x/2, y/2, 6)+0.05*computeNoise(x, y, 7))
}

func grassPattern(x, y int) color.RGBA {
	if computeNoise(x, y, 8) > 0.9 {
		return brighten(0x7fb55e, getEdgeShade(x, y))
	}
	return brighten(0x72aa55, 0.025*computeNoise(x/2, y/2, 9)+0.03*computeNoise(x, y, 10)+getEdgeShade(x, y))
}

func turfPattern(x, y int) color.RGBA {
	switch depth := 4 + int(1.9*computeNoise(x, 0, 11)); {
	case y < depth:
		return grassPattern(x, y+1)
	case y == depth:
		return brighten(0x587a39, 0)
	default:
		return dirtPattern(x, y)
	}
}

func barkPattern(x, y int) color.RGBA {
	return brighten(0x7a5838, 0.13*computeNoise(x, 0, 12)+0.09*computeNoise(x, (y+x*3)/5, 13))
}

func ringsPattern(x, y int) color.RGBA {
	ring := max(x, y, TextureSize-1-x, TextureSize-1-y)
	if ring == TextureSize-1 {
		return barkPattern(x, y)
	}
	return brighten(0xc9a269, -0.12*float64(ring%2)+0.03*computeNoise(x, y, 14))
}

func leavesPattern(x, y int) color.RGBA {
	if computeNoise(x, y, 15) > 0.8 {
		return brighten(0x62ab4c, 0)
	}
	return brighten(0x42903f, 0.16*computeNoise((x+y/2)/2, y/2, 16)+0.06*computeNoise(x, y, 17))
}

func sandPattern(x, y int) color.RGBA {
	return brighten(0xe6d6a2, 0.03*computeNoise(x, y, 18)+0.015*computeNoise(x/4, y, 19)+getEdgeShade(x, y))
}

func glassPattern(x, y int) color.RGBA {
	switch {
	case min(x, y) == 0 || max(x, y) == TextureSize-1:
		return color.RGBA{190, 216, 226, 230}
	case x+y == 8 && x > 1 && y > 1, x+y == 11 && x > 3 && y > 3:
		return color.RGBA{140, 146, 150, 150}
	default:
		return color.RGBA{28, 37, 42, 44}
	}
}

func orePattern(x, y int) color.RGBA {
	if computeNoise((x+y/2)/3, y/2, 20) > 0.55 && min(x, y) > 0 {
		return brighten(0xd9803f, 0.15*computeNoise(x, y, 21))
	}
	return stonePattern(x, y)
}
