package dev.tensite.emulator.library;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/**
 * Writes a shared object for x86-64. Each function passes its number, its arguments and its thread's id to the function
 * whose address is in one exported variable. While that is null, they all say that there is no device.
 */
final class Elf {
    private static final int PAGE = 4096;
    private static final int HEADER_BYTES = 64;
    private static final int SEGMENT_BYTES = 56;
    private static final int SEGMENTS = 4;
    private static final int SYMBOL_BYTES = 24;
    private static final int GLOBAL_FUNCTION = 0x12;
    private static final int GLOBAL_OBJECT = 0x11;

    private final ByteBuffer file;
    private final ByteArrayOutputStream strings = new ByteArrayOutputStream();

    /** The file offset, and so the address, of the writable page: the variable and then the dynamic section. */
    private final int data;

    private Elf(List<String> functions) {
        int bytes = functions.stream()
                .mapToInt(name -> name.length() + 2 * SYMBOL_BYTES)
                .sum();
        data = (Math.ceilDiv(bytes, PAGE) + 1) * PAGE;
        file = ByteBuffer.allocate(data + PAGE).order(ByteOrder.LITTLE_ENDIAN);
        strings.write(0);
    }

    static byte[] write(String soname, List<String> functions, String variable) {
        var elf = new Elf(functions);
        elf.header();
        elf.body(soname, functions, variable);
        return elf.file.array();
    }

    private void header() {
        bytes("7f454c46 02 01 01 000000000000000000"); // ELF, 64 bits, little-endian, version 1
        file.putShort((short) 3).putShort((short) 62).putInt(1); // A shared object for x86-64
        file.putLong(0).putLong(HEADER_BYTES).putLong(0).putInt(0); // No entry point and no sections
        file.putShort((short) HEADER_BYTES).putShort((short) SEGMENT_BYTES).putShort((short) SEGMENTS);
        file.putShort((short) 0).putShort((short) 0).putShort((short) 0);
        segment(1, 5, 0, data, PAGE); // PT_LOAD, read and execute
        segment(1, 6, data, PAGE, PAGE); // PT_LOAD, read and write
        segment(2, 6, data + Long.BYTES, PAGE / 2, Long.BYTES); // PT_DYNAMIC
        segment(0x6474e551, 6, 0, 0, 16); // PT_GNU_STACK, without which the loader makes stacks executable
    }

    private void segment(int type, int flags, long start, long size, long alignment) {
        file.putInt(type).putInt(flags).putLong(start).putLong(start).putLong(start);
        file.putLong(size).putLong(size).putLong(alignment);
    }

    private void body(String soname, List<String> functions, String variable) {
        int trampoline = file.position();
        trampoline();
        var entries = new int[functions.size()];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = file.position();
            bytes("b8").putInt(i); // mov eax, i
            bytes("e9").putInt(trampoline - (file.position() + Integer.BYTES)); // jmp trampoline
        }

        int symbols = Math.ceilDiv(file.position(), Long.BYTES) * Long.BYTES;
        file.position(symbols + SYMBOL_BYTES);
        for (int i = 0; i < entries.length; i++) {
            symbol(functions.get(i), GLOBAL_FUNCTION, entries[i]);
        }
        symbol(variable, GLOBAL_OBJECT, data);

        // A hash table of one bucket, whose chain leads from the last symbol to the first.
        int hash = file.position();
        int count = entries.length + 2;
        file.putInt(1).putInt(count).putInt(count - 1);
        for (int i = 0; i < count; i++) {
            file.putInt(Math.max(i - 1, 0));
        }

        int name = string(soname);
        int names = file.position();
        file.put(strings.toByteArray());

        file.position(data + Long.BYTES);
        file.putLong(4).putLong(hash); // DT_HASH
        file.putLong(5).putLong(names); // DT_STRTAB
        file.putLong(6).putLong(symbols); // DT_SYMTAB
        file.putLong(10).putLong(strings.size()); // DT_STRSZ
        file.putLong(11).putLong(SYMBOL_BYTES); // DT_SYMENT
        file.putLong(14).putLong(name); // DT_SONAME
    }

    private void trampoline() {
        bytes("4c8b15").putInt(data - (file.position() + Integer.BYTES)); // mov r10, [variable]
        bytes("4d85d2 7506 b864000000 c3"); // if r10 is null, return CUDA_ERROR_NO_DEVICE
        bytes("4151 4150 51 52 56 57"); // push r9, r8, rcx, rdx, rsi, rdi
        bytes("89c7 4889e6"); // mov edi, eax; mov rsi, rsp
        bytes("b8ba000000 0f05 89c2"); // edx = gettid()
        bytes("4883ec08 41ffd2"); // align the stack; call r10
        bytes("4883c438 c3"); // add rsp, 56; ret
    }

    private void symbol(String name, int kind, int address) {
        // Any section number but zero marks a symbol as defined.
        file.putInt(string(name)).put((byte) kind).put((byte) 0).putShort((short) 1);
        file.putLong(address).putLong(Long.BYTES);
    }

    private int string(String text) {
        int offset = strings.size();
        strings.writeBytes(text.getBytes(StandardCharsets.US_ASCII));
        strings.write(0);
        return offset;
    }

    private ByteBuffer bytes(String hex) {
        return file.put(HexFormat.of().parseHex(hex.replace(" ", "")));
    }
}
