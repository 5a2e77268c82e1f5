#include "record/x86-64/decode.h"

#include <string.h>

enum {
    INCREMENT_FLAGS = ZYDIS_CPUFLAG_OF | ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_PF,
    VEX3_PREFIX = 0xc4,
    EVEX_PREFIX = 0x62,
    MOVE_TO_SEGMENT_OPCODE = 0x8e,
    POP_GS_OPCODE = 0xa9,
    GS_NUMBER = 5,
};

static const ZydisDecoder *get_decoder(void)
{
    static ZydisDecoder decoder;
    static gsize ready;

    if (g_once_init_enter(&ready)) {
        ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
        g_once_init_leave(&ready, 1);
    }
    return &decoder;
}

/* A list of our own, since Zydis also names shifts and repeated compares, which may leave the flags as they were. */
static gboolean overwrites_flags(ZydisMnemonic mnemonic)
{
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_ADC:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_SBB:
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_NEG:
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_XOR:
    case ZYDIS_MNEMONIC_COMISD:
    case ZYDIS_MNEMONIC_COMISS:
    case ZYDIS_MNEMONIC_UCOMISD:
    case ZYDIS_MNEMONIC_UCOMISS:
    case ZYDIS_MNEMONIC_VCOMISD:
    case ZYDIS_MNEMONIC_VCOMISS:
    case ZYDIS_MNEMONIC_VUCOMISD:
    case ZYDIS_MNEMONIC_VUCOMISS:
    case ZYDIS_MNEMONIC_PTEST:
    case ZYDIS_MNEMONIC_VPTEST:
        return TRUE;
    default:
        return FALSE;
    }
}

static gboolean may_have_units(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_MASKMOVQ:
    case ZYDIS_MNEMONIC_MASKMOVDQU:
    case ZYDIS_MNEMONIC_VMASKMOVDQU:
    case ZYDIS_MNEMONIC_VMASKMOVPD:
    case ZYDIS_MNEMONIC_VMASKMOVPS:
    case ZYDIS_MNEMONIC_VPMASKMOVD:
    case ZYDIS_MNEMONIC_VPMASKMOVQ:
        return TRUE;
    default:
        return decoded->meta.category == ZYDIS_CATEGORY_STRINGOP ||
               decoded->meta.category == ZYDIS_CATEGORY_AVX2GATHER ||
               (decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && decoded->raw.evex.aaa != 0);
    }
}

static gboolean uses_gs(const ZydisDecodedInstruction *decoded)
{
    if (decoded->mnemonic == ZYDIS_MNEMONIC_MOV && decoded->opcode == MOVE_TO_SEGMENT_OPCODE)
        return decoded->raw.modrm.reg == GS_NUMBER;
    if (decoded->mnemonic == ZYDIS_MNEMONIC_POP && decoded->opcode == POP_GS_OPCODE)
        return TRUE;
    return (decoded->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS) || decoded->mnemonic == ZYDIS_MNEMONIC_RDGSBASE ||
           decoded->mnemonic == ZYDIS_MNEMONIC_WRGSBASE || decoded->mnemonic == ZYDIS_MNEMONIC_LGS;
}

static RafterInstructionKind find_kind(const ZydisDecodedInstruction *decoded)
{
    const gboolean is_direct = decoded->raw.imm[0].is_relative;

    if (uses_gs(decoded))
        return RAFTER_INSTRUCTION_USES_GS;
    if (decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
        return RAFTER_INSTRUCTION_UNSUPPORTED;

    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_JMP:
        return is_direct ? RAFTER_INSTRUCTION_JUMP : RAFTER_INSTRUCTION_INDIRECT_JUMP;
    case ZYDIS_MNEMONIC_CALL:
        return is_direct ? RAFTER_INSTRUCTION_CALL : RAFTER_INSTRUCTION_INDIRECT_CALL;
    case ZYDIS_MNEMONIC_RET:
        return RAFTER_INSTRUCTION_RETURN;
    case ZYDIS_MNEMONIC_SYSCALL:
        return RAFTER_INSTRUCTION_SYSTEM_CALL;
    case ZYDIS_MNEMONIC_XBEGIN:
        return RAFTER_INSTRUCTION_TRANSACTION;
    case ZYDIS_MNEMONIC_LOOP:
    case ZYDIS_MNEMONIC_LOOPE:
    case ZYDIS_MNEMONIC_LOOPNE:
    case ZYDIS_MNEMONIC_JECXZ:
    case ZYDIS_MNEMONIC_JRCXZ:
        return RAFTER_INSTRUCTION_SHORT_BRANCH;
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
        return RAFTER_INSTRUCTION_FAULT;
    case ZYDIS_MNEMONIC_IRET:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_IRETQ:
    case ZYDIS_MNEMONIC_UIRET:
    case ZYDIS_MNEMONIC_SYSENTER:
        return RAFTER_INSTRUCTION_UNSUPPORTED;
    default:
        return is_direct ? RAFTER_INSTRUCTION_BRANCH : RAFTER_INSTRUCTION_PLAIN;
    }
}

static void note_rip_relative(RafterInstruction *instruction)
{
    gint32 displacement;

    if (!instruction->modrm_offset || (instruction->bytes[instruction->modrm_offset] & 0xc7) != 0x05)
        return;
    memcpy(&displacement, instruction->bytes + instruction->modrm_offset + 1, sizeof displacement);
    instruction->is_rip_relative = TRUE;
    instruction->target = rafter_instruction_end(instruction) + displacement;
    if (instruction->has_short_address)
        instruction->kind = RAFTER_INSTRUCTION_UNSUPPORTED;
}

static guint count_address_bytes(guint8 modrm, guint8 sib)
{
    const guint mode = modrm >> 6, base = modrm & 7;
    const gboolean has_sib = mode != 3 && base == 4;

    if (mode == 0)
        return has_sib + ((has_sib ? sib & 7 : base) == 5 ? 4 : 0);
    return has_sib + (mode == 1 ? 1 : mode == 2 ? 4 : 0);
}

/* The extensions newer than Zydis 4.0 add to opcode maps in which every instruction has a ModRM byte, and an immediate
 * byte only in map 3. That is enough to copy them. */
static void decode_unknown(const guint8 *bytes, gsize available, RafterInstruction *instruction)
{
    guint8 padded[ZYDIS_MAX_INSTRUCTION_LENGTH] = {0};

    memcpy(padded, bytes, available);
    const gboolean is_vex = padded[0] == VEX3_PREFIX;
    const guint map = padded[1] & (is_vex ? 0x1f : 0x07), modrm = is_vex ? 4 : 5;
    const guint length = modrm + 1 + count_address_bytes(padded[modrm], padded[modrm + 1]) + (map == 3);
    const gboolean is_regular = map == 2 || map == 3 || map == 5 || map == 6;

    instruction->reads_flags = TRUE;
    if ((!is_vex && padded[0] != EVEX_PREFIX) || !is_regular || length > available) {
        instruction->kind = RAFTER_INSTRUCTION_UNSUPPORTED;
        instruction->length = MIN(available, 1);
        instruction->bytes[0] = padded[0];
        return;
    }
    memcpy(instruction->bytes, padded, length);
    instruction->length = length;
    instruction->modrm_offset = modrm;
    note_rip_relative(instruction);
}

void rafter_decode(const guint8 *bytes, gsize available, guint64 address, RafterInstruction *instruction)
{
    ZydisDecodedInstruction decoded;

    *instruction = (RafterInstruction){.address = address};
    available = MIN(available, ZYDIS_MAX_INSTRUCTION_LENGTH);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(get_decoder(), NULL, bytes, available, &decoded))) {
        decode_unknown(bytes, available, instruction);
        return;
    }

    memcpy(instruction->bytes, bytes, decoded.length);
    instruction->length = decoded.length;
    instruction->kind = find_kind(&decoded);
    instruction->condition = decoded.opcode & 0x0f;
    instruction->uses_fs = (decoded.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS) != 0;
    instruction->has_short_address = decoded.address_width == 32;
    instruction->may_have_units = may_have_units(&decoded);
    instruction->overwrites_flags = overwrites_flags(decoded.mnemonic);
    instruction->reads_flags = decoded.cpu_flags && (decoded.cpu_flags->tested & INCREMENT_FLAGS) != 0;

    if (decoded.attributes & ZYDIS_ATTRIB_HAS_REX)
        instruction->rex = bytes[decoded.raw.rex.offset];
    if (decoded.attributes & ZYDIS_ATTRIB_HAS_MODRM)
        instruction->modrm_offset = decoded.raw.modrm.offset;
    if (instruction->kind == RAFTER_INSTRUCTION_RETURN)
        instruction->pop_bytes = (guint16)decoded.raw.imm[0].value.u;
    if (decoded.raw.imm[0].is_relative)
        instruction->target = rafter_instruction_end(instruction) + decoded.raw.imm[0].value.s;
    else if (decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE)
        note_rip_relative(instruction);
}

gboolean rafter_decode_operands(const RafterInstruction *instruction, ZydisDecodedInstruction *decoded,
                                ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT])
{
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(get_decoder(), instruction->bytes, instruction->length, decoded, operands));
}
