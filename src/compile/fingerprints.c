/* Makes from a parsed struct the sample that <sley/detail/fingerprint.h> has the host compiler make. */
#include "base/util.h"
#include "compile/driver.h"
#include "compile/facts.h"

typedef struct sample {
    unsigned char bytes[SLEY_MOST_SAMPLED_BYTES_];
    int scalars; /* that have been set */
} sample;

static void set_bit_field(unsigned char *bytes, const sly_member *member)
{
    const uint64_t value = member->type->kind == SLY_C_BOOL ? 1 : (uint64_t)SLEY_SAMPLE_VALUE_;
    for (int k = 0; k < member->width; k++) {
        const sley_index bit = 8 * member->filler->offset + member->first_bit + k;
        bytes[bit / 8] |= (unsigned char)((value >> k & 1) << bit % 8);
    }
}

static void set_scalar(unsigned char *bytes, const sly_ctype *type)
{
    const int64_t integer = type->kind == SLY_C_BOOL ? 1 : SLEY_SAMPLE_VALUE_;
    if (type->kind == SLY_C_FLOAT)
        memcpy(bytes, &(const float){SLEY_SAMPLE_VALUE_}, sizeof(float));
    else if (type->kind == SLY_C_DOUBLE)
        memcpy(bytes, &(const double){SLEY_SAMPLE_VALUE_}, sizeof(double));
    else
        memcpy(bytes, &integer, (size_t)type->size);
}

/* As an initialiser without inner braces does. Returns false for a type whose sample is unknown. */
static bool fill(sample *made, sley_index offset, const sly_ctype *type)
{
    bool is_known = sly_size_of(type) > 0;
    if (made->scalars == SLEY_SAMPLED_SCALARS_)
        return true;
    if (type->kind == SLY_C_ARRAY) {
        for (sley_index k = 0; is_known && k < type->length; k++)
            is_known = fill(made, offset + k * sly_size_of(type->base), type->base);
    } else if (sly_is_complex(type)) {
        is_known = fill(made, offset, type->tag->complex_part);
    } else if (type->tag) {
        const int count = type->tag->is_union ? 1 : type->tag->members.count;
        for (int k = 0; is_known && k < count && made->scalars < SLEY_SAMPLED_SCALARS_; k++) {
            const sly_member *const member = type->tag->members.items[k];
            made->scalars += member->is_bit_field;
            if (member->is_bit_field)
                set_bit_field(made->bytes + offset, member);
            else
                is_known = fill(made, offset + member->offset, member->type);
        }
    } else if (sly_is_integer(type) || type->kind == SLY_C_FLOAT || type->kind == SLY_C_DOUBLE) {
        set_scalar(made->bytes + offset, type);
        made->scalars++;
    } else {
        is_known = false;
    }
    return is_known;
}

static bool is_sampled(const sley_parameter_ *parameter)
{
    return parameter->use != SLEY_USE_VALUE_ && !parameter->record && parameter->type.scalar == SLEY_STRUCT &&
           parameter->type.size <= SLEY_MOST_SAMPLED_BYTES_;
}

static void take_fingerprints(sly_module *module, void *result)
{
    uint32_t *const fingerprints = result;
    for (int k = 0; k < module->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &module->kernel->parameters[k];
        const sly_ctype *const type = module->parameter_types[k];
        sample made = {0};
        if (is_sampled(parameter) && type->tag && !type->tag->is_union && fill(&made, 0, type))
            fingerprints[k] = sley_fingerprint_(made.bytes, parameter->type.size);
    }
}

sley_status sly_fingerprint_parameters(uint32_t fingerprints[SLEY_MAX_PARAMETERS_], const sley_kernel_ *kernel)
{
    bool has_struct = false;
    for (int k = 0; k < kernel->parameter_count; k++) {
        fingerprints[k] = 0;
        has_struct |= is_sampled(&kernel->parameters[k]);
    }
    const sley_status status =
        has_struct ? sly_compile(kernel, false, take_fingerprints, fingerprints).status : SLEY_OK;
    return status == SLEY_ERROR_MEMORY ? status : SLEY_OK;
}
