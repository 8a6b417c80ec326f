package dev.tensite.cpu.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Objects;

/**
 * Makes copies of a class that differ in one constant. The compiler treats each copy as if it had been written out
 * with that constant, which is what vector code needs, and yet there is one source.
 */
public final class Template {
    private Template() {}

    /** The class file of a class of this bundle, by a name with slashes. */
    public static byte[] codeOf(String name) {
        try (InputStream bytes = Template.class.getResourceAsStream('/' + name + ".class")) {
            return Objects.requireNonNull(bytes, name).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the class " + name, e);
        }
    }

    /** Defines and instantiates a copy of a kernel class from the package of {@code lookup}. */
    public static Kernel instantiate(MethodHandles.Lookup lookup, byte[] code, Object constant) {
        try {
            Class<?> copy =
                    lookup.defineHiddenClassWithClassData(code, constant, true).lookupClass();
            Constructor<?> constructor = copy.getDeclaredConstructor();
            constructor.setAccessible(true);
            return (Kernel) constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make the kernel " + constant, e);
        }
    }

    /** The constant of the copy that made {@code lookup}, for its static initialiser. */
    public static <T> T constant(MethodHandles.Lookup lookup, Class<T> type) {
        try {
            return MethodHandles.classData(lookup, ConstantDescs.DEFAULT_NAME, type);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
