/* Evaluates the trees that are instructions' operands. */
#include "backend/check/interpreter/machine.h"

static bool is_address(sly_value_tag tag)
{
    return tag && sly_kind_in(tag) <= SLY_TAG_TOTAL;
}

static const char *function_name(const sly_machine *machine, const sly_node *node)
{
    return node->kind == SLY_NODE_MATH ? ((const sly_math_name *)machine->code->math.items[node->number])->name : "";
}

/* Whether the result is the k-th operand plus something. */
static bool is_term(const sly_machine *machine, const sly_node *node, int k)
{
    if (node->kind == SLY_NODE_BINARY)
        return node->operation == SLY_OP_ADD || (node->operation == SLY_OP_SUBTRACT && k == 0);
    return node->kind == SLY_NODE_CONVERT || (k == 2 && strcmp(function_name(machine, node), "fma") == 0);
}

/* Whether the operation is one that finds extremes, of numbers or of truths. */
static bool only_selects(const sly_machine *machine, const sly_node *node)
{
    const char *const name = function_name(machine, node);
    if (node->kind == SLY_NODE_MATH)
        return strcmp(name, "fmin") == 0 || strcmp(name, "fmax") == 0 || strcmp(name, "isnan") == 0;
    if (node->kind == SLY_NODE_BINARY)
        return node->operation >= SLY_OP_BIT_AND && node->operation != SLY_OP_BIT_XOR;
    return node->kind != SLY_NODE_UNARY || node->operation == SLY_OP_NOT;
}

/* An address that is held in an integer stays one while it is moved or aligned. */
static sly_value_tag address_through(const sly_node *node, const sly_tagged *operands)
{
    if (node->kind == SLY_NODE_CONVERT)
        return node->scalar < SLEY_FLOAT16 && is_address(operands[0].tag) ? operands[0].tag : 0;
    const sly_operation operation = node->operation;
    if (node->kind != SLY_NODE_BINARY || is_address(operands[0].tag) == is_address(operands[1].tag))
        return 0;
    if (operation == SLY_OP_ADD || (operation == SLY_OP_SUBTRACT && !operands[1].tag))
        return operands[0].tag | operands[1].tag;
    const bool keeps_top = operation == SLY_OP_BIT_AND && operands[1].integer < 0;
    return keeps_top ? operands[0].tag : 0;
}

sly_value_tag sly_propagate_tags(sly_machine *machine, const sly_node *node, const sly_tagged *operands, int count)
{
    sly_value_tag worst = 0;
    for (int k = 0; k < count; k++)
        worst = operands[k].tag > worst ? operands[k].tag : worst;
    if (!sly_is_tainted(worst))
        return address_through(node, operands);
    if (sly_lacks_value(worst))
        return worst;

    int sums = 0;
    for (int k = 0; k < count; k++) {
        const sly_value_tag tag = operands[k].tag;
        const bool is_sum = sly_kind_in(tag) == SLY_TAG_PARTIAL_SUM;
        sums += is_sum;
        if ((is_sum && (sums > 1 || !is_term(machine, node, k))) ||
            (sly_is_tainted(tag) && sly_owner_in(tag) != sly_owner_in(worst)))
            sly_find_taint(machine, tag, node->site);
    }
    if (sums > 0)
        return worst;
    const bool compares = node->kind == SLY_NODE_BINARY && sly_compares(node->operation);
    const bool is_moved = !compares && (sly_kind_in(worst) == SLY_TAG_MOVED_EXTREME || !only_selects(machine, node));
    return sly_tag_of(is_moved ? SLY_TAG_MOVED_EXTREME : SLY_TAG_PARTIAL_EXTREME, sly_owner_in(worst), 0);
}

static inline sly_tagged read_register(sly_machine *machine, const sly_node *node)
{
    const sly_code_variable *const variable = node->variable;
    const sley_index number = variable->offset + machine->register_shift;
    sly_tagged value = machine->registers[number];
    if (variable->is_seen_by_a_loop)
        value.tag = sly_note_read_of(machine, variable, &machine->register_histories[number], 1, value.tag, node->site);
    return value;
}

/* Most operands are leaves, which this spares a call. */
static inline sly_tagged operand_of(sly_machine *machine, const sly_node *node, int k)
{
    const sly_node *const operand = node->operands[k];
    if (operand->kind == SLY_NODE_CONSTANT)
        return (sly_tagged){.integer = operand->number};
    return operand->kind == SLY_NODE_REGISTER ? read_register(machine, operand) : sly_evaluate_node(machine, operand);
}

sly_tagged sly_evaluate_trusted(sly_machine *machine, const sly_node *node, int site)
{
    const sly_tagged value = sly_evaluate_node(machine, node);
    if (sly_is_tainted(value.tag))
        sly_find_taint(machine, value.tag, site);
    return value;
}

sly_tagged sly_address_of_variable(const sly_machine *machine, const sly_code_variable *variable)
{
    const sley_index offset = variable->offset + (variable->home == SLY_HOME_PRIVATE ? machine->memory_shift : 0);
    return (sly_tagged){.address = variable->bytes ? variable->bytes : machine->memory + offset,
                        sly_tag_of(SLY_TAG_VARIABLE, variable->number, offset)};
}

sly_location sly_locate_place(sly_machine *machine, const sly_node *place, sly_tagged address, bool writes)
{
    const sly_location at = sly_locate_access(machine, address, place->size, place->site, writes);
    if (address.bits & (uint64_t)(place->alignment - 1))
        sly_find_mistake(machine, place->site, "uses an address in %s that is not aligned to %d bytes, as a GPU needs",
                         sly_describe_location(machine, &at).text, place->alignment);
    return at;
}

static sly_tagged load(sly_machine *machine, const sly_node *node)
{
    const sly_node *const place = node->operands[0];
    const sly_location from = sly_locate_place(machine, place, sly_evaluate_node(machine, place), false);
    return sly_load_scalar(machine, &from, node->scalar, place->is_bit_field);
}

static sly_tagged apply_unary(sly_machine *machine, const sly_node *node)
{
    const sly_tagged operand = operand_of(machine, node, 0);
    const sley_scalar from = node->operand_scalar;
    return (sly_tagged){.bits = node->kind == SLY_NODE_CONVERT ? sly_convert_number(node->scalar, from, operand)
                                                               : sly_unary_number(node->operation, from, operand),
                        operand.tag ? sly_propagate_tags(machine, node, &operand, 1) : 0};
}

static sly_tagged apply_binary(sly_machine *machine, const sly_node *node)
{
    const sly_tagged left = operand_of(machine, node, 0), right = operand_of(machine, node, 1);
    const sley_scalar scalar = node->operand_scalar;
    const sly_value_tag tag =
        left.tag | right.tag ? sly_propagate_tags(machine, node, (sly_tagged[]){left, right}, 2) : 0;
    const bool divides = node->operation == SLY_OP_DIVIDE || node->operation == SLY_OP_REMAINDER;
    if (divides && scalar < SLEY_FLOAT16 && right.bits == 0) {
        if (sly_lacks_value(right.tag))
            sly_find_taint(machine, right.tag, node->site);
        sly_find_mistake(machine, node->site, "divides an integer by 0");
    }
    return (sly_tagged){.bits = sly_binary_number(node->operation, scalar, left, right), tag};
}

/* `&&`, `||` and `?:`. What a partial extreme has chosen is one too. */
static sly_tagged choose(sly_machine *machine, const sly_node *node)
{
    const sly_tagged condition = operand_of(machine, node, 0);
    const bool is_tainted = sly_is_tainted(condition.tag);
    if (is_tainted)
        sly_check_condition(machine, condition.tag, node->site);
    sly_tagged result = condition;
    if (node->kind == SLY_NODE_CHOICE)
        result = operand_of(machine, node, condition.bits ? 1 : 2);
    else if ((condition.bits != 0) == (node->operation == SLY_OP_AND))
        result = operand_of(machine, node, 1);
    if (is_tainted && (!result.tag || sly_is_tainted(result.tag)))
        result.tag = sly_propagate_tags(machine, node, (sly_tagged[]){condition, result}, 2);
    return result;
}

/* An address that is made from a taint has it, and so is a mistake once it is followed. */
static sly_tagged step(sly_machine *machine, const sly_node *node)
{
    sly_tagged address = operand_of(machine, node, 0);
    const sly_tagged index = operand_of(machine, node, 1);
    if (sly_is_tainted(index.tag))
        address.tag = index.tag;
    if (node->limit > 0 && index.bits >= (uint64_t)node->limit && is_address(address.tag))
        sly_find_mistake(machine, node->site, "goes to element %jd, outside an array of size %jd in %s", index.integer,
                         node->limit, sly_describe_owner(machine, address.tag).text);
    address.bits += index.bits * (uint64_t)node->number;
    return address;
}

static sly_tagged distance(sly_machine *machine, const sly_node *node)
{
    const sly_tagged to = operand_of(machine, node, 0), from = operand_of(machine, node, 1);
    const sly_value_tag worst = to.tag > from.tag ? to.tag : from.tag;
    return (sly_tagged){.integer = node->number ? (sley_index)(to.bits - from.bits) / node->number : 0,
                        sly_is_tainted(worst) ? worst : 0};
}

static sly_tagged thread_along(sly_machine *machine, const sly_node *node)
{
    const int *const tile = machine->job->launch.kernel->tile;
    const sley_index axis = node->operands[0]->number;
    sley_index thread = machine->checked->number % machine->job->threads;
    for (sley_index later = 2; later > axis; later--)
        thread /= tile[later];
    return (sly_tagged){.integer = thread % tile[axis]};
}

static sly_tagged constant(sly_machine *machine, const sly_node *node)
{
    (void)machine;
    return (sly_tagged){.integer = node->number};
}

static sly_tagged variable_address(sly_machine *machine, const sly_node *node)
{
    return sly_address_of_variable(machine, node->variable);
}

static sly_tagged add_offset(sly_machine *machine, const sly_node *node)
{
    const sly_tagged whole = operand_of(machine, node, 0);
    return (sly_tagged){.bits = whole.bits + (uint64_t)node->number, whole.tag};
}

sly_evaluator *const sly_evaluators[] = {
    [SLY_NODE_CONSTANT] = constant,
    [SLY_NODE_REGISTER] = read_register,
    [SLY_NODE_LOAD] = load,
    [SLY_NODE_CONVERT] = apply_unary,
    [SLY_NODE_UNARY] = apply_unary,
    [SLY_NODE_BINARY] = apply_binary,
    [SLY_NODE_LOGICAL] = choose,
    [SLY_NODE_CHOICE] = choose,
    [SLY_NODE_THREAD] = thread_along,
    [SLY_NODE_VARIABLE] = variable_address,
    [SLY_NODE_OFFSET] = add_offset,
    [SLY_NODE_STEP] = step,
    [SLY_NODE_DISTANCE] = distance,
    [SLY_NODE_ELEMENT] = sly_interpret_view,
    [SLY_NODE_FIELD] = sly_interpret_view,
    [SLY_NODE_ROW] = sly_interpret_view,
    [SLY_NODE_NARROW] = sly_interpret_view,
    [SLY_NODE_SIZE] = sly_interpret_view,
    [SLY_NODE_RECORD] = sly_interpret_view,
    [SLY_NODE_NESTED] = sly_interpret_view,
    [SLY_NODE_CALL] = sly_interpret_call,
    [SLY_NODE_MATH] = sly_interpret_library,
    [SLY_NODE_ATOMIC] = sly_interpret_library,
    [SLY_NODE_COPY] = sly_interpret_library,
    [SLY_NODE_FILL] = sly_interpret_library,
    [SLY_NODE_PRINT] = sly_interpret_library,
    [SLY_NODE_ASSERT] = sly_interpret_library,
};
