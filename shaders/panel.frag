#version 330
// Lays a picture over the viewport, pixel for pixel.
uniform sampler2D picture;
uniform vec2 corner;   // its top-left, as gl_FragCoord
out vec4 colour;

void main() { colour = texelFetch(picture, ivec2(gl_FragCoord.x - corner.x, corner.y - gl_FragCoord.y), 0); }
