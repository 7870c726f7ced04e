// A liquid bridge between wet spheres, by the closed form of Willett, Adams, Johnson and Seville (2000).
// Parameters: surface_tension, contact_angle (in radians) and bridge_volume. A bridge breaks at a gap of about the cube
// root of its volume, so give that as the rule's range.
float3 rule(const prill_pair pair, const float time) {
    const float radius = 2 * pair.radius_to * pair.radius_by / (pair.radius_to + pair.radius_by);
    const float gap = fmax(-pair.overlap, 0.0f) * sqrt(radius / bridge_volume);
    const float pull = 2 * M_PI_F * radius * surface_tension * cos(contact_angle);
    return -pull / (1 + 1.05f * gap + 2.5f * gap * gap) * pair.normal;
}
