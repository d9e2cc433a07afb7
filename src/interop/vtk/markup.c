#include "interop/vtk/markup.h"

#include "interop/vtk/xml.h"

/* An index has the elements of a piece, with a P before their names and no data. */
typedef struct markup {
    sly_text *xml;
    const sley_vtk_ *save;
    const sly_vtk_table *table;
    bool is_index;
    sley_index offset; /* of the next block */
} markup;

static const char *prefix_of(const markup *out)
{
    return out->is_index ? "P" : "";
}

static int indent_of(const markup *out)
{
    return out->is_index ? 4 : 6;
}

static const char *kind_of(const sley_vtk_ *save)
{
    return save->is_grid ? "ImageData" : "PolyData";
}

/* The first and last point along x, y and z. A row of cells has one more point than it has cells. */
static void add_extent(sly_text *xml, const char *name, const sley_vtk_box_ *box, bool on_points)
{
    sly_text_format(xml, " %s=\"", name);
    for (int k = 0; k < SLY_VTK_AXES; k++) {
        const int axis = box->extent.rank - 1 - k;
        const sley_index first = axis >= 0 ? box->origin.size[axis] : 0;
        const sley_index last = axis >= 0 ? first + box->extent.size[axis] - on_points : 0;
        sly_text_format(xml, "%s%jd %jd", k > 0 ? " " : "", first, last);
    }
    sly_text_add(xml, "\"");
}

static void open_data_set(const markup *out, const sley_vtk_box_ *box)
{
    const sley_vtk_options *const options = &out->save->options;
    const char *const prefix = prefix_of(out), *const kind = kind_of(out->save);
    sly_text_format(
        out->xml,
        SLY_XML_DECLARATION
        "<VTKFile type=\"%s%s\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n  <%s%s",
        prefix, kind, prefix, kind);
    if (out->save->is_grid) {
        double spacing[SLY_VTK_AXES];
        for (int k = 0; k < SLY_VTK_AXES; k++)
            spacing[k] = options->spacing[k] > 0 ? options->spacing[k] : 1;
        add_extent(out->xml, "WholeExtent", box, options->on_points);
        sly_add_reals_attribute(out->xml, "Origin", options->origin, SLY_VTK_AXES);
        sly_add_reals_attribute(out->xml, "Spacing", spacing, SLY_VTK_AXES);
    }
    sly_text_add(out->xml, out->is_index ? " GhostLevel=\"0\">\n" : ">\n");
}

static void add_array(markup *out, const char *name, sley_scalar scalar, int components)
{
    static const char *const types[] = {
        [SLEY_INT8] = "Int8",       [SLEY_UINT8] = "UInt8",    [SLEY_INT16] = "Int16", [SLEY_UINT16] = "UInt16",
        [SLEY_INT32] = "Int32",     [SLEY_UINT32] = "UInt32",  [SLEY_INT64] = "Int64", [SLEY_UINT64] = "UInt64",
        [SLEY_FLOAT32] = "Float32", [SLEY_FLOAT64] = "Float64"};
    sly_text_format(out->xml, "%*s<%sDataArray type=\"%s\"", indent_of(out) + 2, "", prefix_of(out), types[scalar]);
    sly_add_attribute(out->xml, "Name", name);
    sly_text_format(out->xml, " NumberOfComponents=\"%d\"", components);
    if (!out->is_index)
        sly_text_format(out->xml, " format=\"appended\" offset=\"%jd\"", out->offset);
    sly_text_add(out->xml, "/>\n");
    out->offset += (sley_index)sizeof(uint64_t) + out->table->rows * components * sly_scalar_type(scalar).size;
}

/* A viewer colours by the first array of scalars, and takes the first of vectors for its arrows. */
static void add_default(const markup *out, const char *role, int components)
{
    for (int k = 0; k < out->table->column_count; k++) {
        if (out->table->columns[k].components == components) {
            sly_add_attribute(out->xml, role, out->table->columns[k].name);
            return;
        }
    }
}

static void add_columns(markup *out)
{
    const sly_vtk_table *const table = out->table;
    const char *const prefix = prefix_of(out);
    const char *const place = out->save->is_grid && !out->save->options.on_points ? "Cell" : "Point";
    sly_text_format(out->xml, "%*s<%s%sData", indent_of(out), "", prefix, place);
    add_default(out, "Scalars", 1);
    add_default(out, "Vectors", SLY_VTK_AXES);
    sly_text_add(out->xml, ">\n");
    for (int k = 0; k < table->column_count; k++)
        add_array(out, table->columns[k].name, table->columns[k].scalar, table->columns[k].components);
    sly_text_format(out->xml, "%*s</%s%sData>\n", indent_of(out), "", prefix, place);
    if (out->save->is_grid)
        return;
    sly_text_format(out->xml, "%*s<%sPoints>\n", indent_of(out), "", prefix);
    add_array(out, "Points", table->positions.scalar, SLY_VTK_AXES);
    sly_text_format(out->xml, "%*s</%sPoints>\n", indent_of(out), "", prefix);
}

/* A viewer draws cells, and not the points themselves. */
static void add_vertices(markup *out)
{
    sly_text_add(out->xml, "      <Verts>\n");
    add_array(out, "connectivity", sly_vtk_index_type(out->table), 1);
    add_array(out, "offsets", sly_vtk_index_type(out->table), 1);
    sly_text_add(out->xml, "      </Verts>\n");
}

void sly_add_piece_head(sly_text *xml, const sley_vtk_ *save, const sly_vtk_table *table)
{
    markup out = {xml, save, table, .is_index = false};
    open_data_set(&out, &save->box);
    sly_text_add(xml, "    <Piece");
    if (save->is_grid)
        add_extent(xml, "Extent", &save->box, save->options.on_points);
    else
        sly_text_format(xml, " NumberOfPoints=\"%jd\" NumberOfVerts=\"%jd\"", table->rows, table->rows);
    sly_text_add(xml, ">\n");
    add_columns(&out);
    if (!save->is_grid)
        add_vertices(&out);
    sly_text_format(xml, "    </Piece>\n  </%s>\n  <AppendedData encoding=\"raw\">\n   _", kind_of(save));
}

void sly_add_index_head(sly_text *xml, const sley_vtk_ *save, const sly_vtk_table *table)
{
    markup out = {xml, save, table, .is_index = true};
    open_data_set(&out, &(sley_vtk_box_){.extent = save->whole});
    add_columns(&out);
}

void sly_add_index_entry(sly_text *xml, const sley_vtk_ *save, int piece, const char *file_name)
{
    sly_text_add(xml, "    <Piece");
    if (save->is_grid)
        add_extent(xml, "Extent", &save->boxes[piece], save->options.on_points);
    sly_add_attribute(xml, "Source", file_name);
    sly_text_add(xml, "/>\n");
}

void sly_add_index_tail(sly_text *xml, const sley_vtk_ *save)
{
    sly_text_format(xml, "  </P%s>\n</VTKFile>\n", kind_of(save));
}
