package dev.tensite.cpu.kernel;

import java.io.IOException;
import java.io.InputStream;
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

    /** Defines and instantiates a copy of a kernel class from the package of {@code lookup}. */
    public static Kernel instantiate(MethodHandles.Lookup lookup, Class<? extends Kernel> template, Object constant) {
        try (InputStream bytes = template.getResourceAsStream(template.getSimpleName() + ".class")) {
            byte[] code = Objects.requireNonNull(bytes, template.getName()).readAllBytes();
            Class<?> copy =
                    lookup.defineHiddenClassWithClassData(code, constant, true).lookupClass();
            Constructor<?> constructor = copy.getDeclaredConstructor();
            constructor.setAccessible(true);
            return (Kernel) constructor.newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make a kernel from " + template.getName(), e);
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
