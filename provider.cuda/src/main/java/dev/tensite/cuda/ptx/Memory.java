package dev.tensite.cuda.ptx;

import java.util.List;
import java.util.stream.Stream;

/**
 * A place in an array, in global or in shared memory. Elements of 8 and 16 bits are extended into 32-bit registers. An
 * access to 2 or 4 elements at once must be aligned to their total size.
 */
public final class Memory {
    private final Code code;
    private final boolean shared;
    private final Val address;
    private final int displacement;
    private final Type type;
    private final int elementBytes;

    private Memory(boolean shared, Val address, int displacement, Type type, int elementBytes) {
        this.code = address.code();
        this.shared = shared;
        this.address = address;
        this.displacement = displacement;
        this.type = type;
        this.elementBytes = elementBytes;
    }

    /** The start of the array that a parameter points to. */
    public static Memory global(Code code, String parameter, Type type, int elementBytes) {
        return new Memory(false, code.pointer(parameter), 0, type, elementBytes);
    }

    /** The start of the block's shared memory. All arrays that a kernel asks for overlay each other. */
    public static Memory shared(Code code, Type type, int elements) {
        return new Memory(true, code.shared(elements * type.width() / 8), 0, type, type.width() / 8);
    }

    /** The place so many elements further. The signed 32-bit count is widened before it is scaled to bytes. */
    public Memory at(Val elements) {
        Val moved = shared
                ? elements.mulAdd(elementBytes, address)
                : code.compute(Type.U64, "mad.wide.s32", elements.inRegister(), code.number(elementBytes), address);
        return new Memory(shared, moved, displacement, type, elementBytes);
    }

    /** The place so many elements further, which costs no instruction. */
    public Memory at(int elements) {
        return new Memory(shared, address, displacement + elements * elementBytes, type, elementBytes);
    }

    /** Global memory is read through the read-only cache, so the kernel must not write the same elements. */
    public Val load() {
        return load(1).getFirst();
    }

    public List<Val> load(int count) {
        List<Val> values =
                Stream.generate(() -> code.register(type)).limit(count).toList();
        code.emit(loading(count), operand(values), this);
        return values;
    }

    /** Gives zero without touching memory unless a condition holds. */
    public Val loadIf(Val condition) {
        return loadIf(condition, List.of(code.number(type, 0))).getFirst();
    }

    /** Loads as many elements as there are fallbacks, or gives those without touching memory. */
    public List<Val> loadIf(Val condition, List<Val> fallbacks) {
        List<Val> values = fallbacks.stream().map(code::variable).toList();
        code.emit("@" + condition + " " + loading(values.size()), operand(values), this);
        return values;
    }

    /** Loads a global element that this thread may have written. */
    public Val reload() {
        Val value = code.register(type);
        code.emit("ld.global" + suffix(1), value, this);
        return value;
    }

    public void store(Val value) {
        store(List.of(value));
    }

    public void store(List<Val> values) {
        store("", values);
    }

    public void storeIf(Val condition, Val value) {
        store("@" + condition + " ", List.of(value));
    }

    /** Atomically replaces a 32-bit global element if it is zero, and tells whether it was. */
    public Val claim(Val value) {
        Val before = code.register(type);
        code.emit("atom.global.cas.b32", before, this, 0, value);
        return before.eq(0);
    }

    private void store(String guard, List<Val> values) {
        String stored = operand(values.stream().map(Val::inRegister).toList());
        code.emit(guard + (shared ? "st.shared" : "st.global") + suffix(values.size()), this, stored);
    }

    private String loading(int count) {
        return (shared ? "ld.shared" : "ld.global.nc") + suffix(count);
    }

    private String suffix(int count) {
        return (count > 1 ? ".v" + count : "") + "." + type.toString().charAt(0) + 8 * elementBytes;
    }

    private String operand(List<Val> values) {
        if (values.stream().anyMatch(value -> value.type() != type)) {
            throw new IllegalArgumentException(values + " do not fit an array of " + type);
        }
        return values.size() == 1 ? values.getFirst().toString() : "{" + Code.joined(values) + "}";
    }

    @Override
    public String toString() {
        return "[" + address + (displacement == 0 ? "" : "+" + displacement) + "]";
    }
}
