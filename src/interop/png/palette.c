#include "interop/png/palette.h"

typedef struct colour_map {
    const uint32_t *colours;
    int count;
} colour_map;

/* Seventeen samples each of the maps that Nathaniel Smith, Stefan van der Walt and Eric Firing made for Matplotlib, and
 * gave to the public domain under CC0. */
static const uint32_t viridis[] = {0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d,
                                   0x2c728e, 0x26828e, 0x21918c, 0x1fa088, 0x28ae80, 0x3fbc73,
                                   0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725};
static const uint32_t inferno[] = {0x000004, 0x0b0724, 0x210c4a, 0x3d0965, 0x57106e, 0x71196e,
                                   0x8a226a, 0xa32c61, 0xbc3754, 0xd24644, 0xe45a31, 0xf1731d,
                                   0xf98e09, 0xfcac11, 0xf9cb35, 0xf2ea69, 0xfcffa4};

static const uint32_t grey[] = {0x000000, 0xffffff};
static const uint32_t diverging[] = {0x143c8c, 0x6496d2, 0xffffff, 0xdc785f, 0x820f1e};

static const colour_map maps[] = {[SLEY_MAP_VIRIDIS] = {viridis, SLY_LENGTH(viridis)},
                                  [SLEY_MAP_INFERNO] = {inferno, SLY_LENGTH(inferno)},
                                  [SLEY_MAP_GREY] = {grey, SLY_LENGTH(grey)},
                                  [SLEY_MAP_DIVERGING] = {diverging, SLY_LENGTH(diverging)}};

static sley_status choose_map(colour_map *map, const sley_png_options *options)
{
    if (!options->colours && options->colour_count == 0) {
        if ((unsigned)options->map >= (unsigned)SLY_LENGTH(maps))
            return sly_fail(SLEY_ERROR_ARGUMENT, "the option map is %d, which is no sley_colour_map",
                            (int)options->map);
        *map = maps[options->map];
        return SLEY_OK;
    }
    *map = (colour_map){options->colours, options->colour_count};
    if (!map->colours)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the option colour_count is %d, but colours is NULL", map->count);
    if (options->map != SLEY_MAP_VIRIDIS)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the options have both a map and colours: give one");
    if (map->count < 2 || map->count > SLY_PALETTE_SIZE)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the option colour_count is %d, and a map has 2 to %d colours", map->count,
                        SLY_PALETTE_SIZE);
    for (int k = 0; k < map->count; k++)
        if (map->colours[k] > 0xffffff)
            return sly_fail(SLEY_ERROR_ARGUMENT, "colour %d is %#x, which has more digits than 0xRRGGBB", k,
                            map->colours[k]);
    return SLEY_OK;
}

/* The colour that lies part / whole of the way along the map. */
static void interpolate(unsigned char colour[3], const colour_map *map, int part, int whole)
{
    const int place = part * (map->count - 1);
    const int below = (int)sly_min(place / whole, map->count - 2), weight = place - below * whole;
    for (int channel = 0; channel < 3; channel++) {
        const int shift = 16 - 8 * channel;
        const int from = (int)(map->colours[below] >> shift & 0xff),
                  to = (int)(map->colours[below + 1] >> shift & 0xff);
        colour[channel] = (unsigned char)((from * (whole - weight) + to * weight + whole / 2) / whole);
    }
}

sley_status sly_mix_palette(sly_palette *palette, const sley_png_options *options, bool needs_transparency)
{
    colour_map map;
    const sley_status status = choose_map(&map, options);
    *palette = (sly_palette){.first_shade = needs_transparency};
    for (int k = palette->first_shade; status == SLEY_OK && k < SLY_PALETTE_SIZE; k++)
        interpolate(palette->colours[k], &map, k - palette->first_shade, SLY_PALETTE_SIZE - 1 - palette->first_shade);
    return status;
}
