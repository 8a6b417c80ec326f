package dev.tensite.cpu;

import dev.tensite.cpu.kernel.VectorSource;
import dev.tensite.cpu.simd.VectorKernels;
import java.net.URL;
import java.net.URLClassLoader;

/** Vector kernels of any width, whatever the processor has. The JVM emulates the ones that it lacks, slowly. */
final class Widths {
    static final String PROPERTY = "dev.tensite.cpu.simd.bits";

    private Widths() {}

    /** The width is a constant of the kernels' classes, so each width gets its own copy of their package. */
    static synchronized VectorSource of(int bits) throws ReflectiveOperationException {
        // The shared copy must not see the property.
        var _ = new VectorKernels();
        URL classes = VectorKernels.class.getProtectionDomain().getCodeSource().getLocation();
        ClassLoader loader = new URLClassLoader(new URL[] {classes}, Widths.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.startsWith(VectorKernels.class.getPackageName())) {
                    return super.loadClass(name, resolve);
                }
                synchronized (getClassLoadingLock(name)) {
                    Class<?> loaded = findLoadedClass(name);
                    return loaded != null ? loaded : findClass(name);
                }
            }
        };
        System.setProperty(PROPERTY, Integer.toString(bits));
        try {
            return loader.loadClass(VectorKernels.class.getName())
                    .asSubclass(VectorSource.class)
                    .getConstructor()
                    .newInstance();
        } finally {
            System.clearProperty(PROPERTY);
        }
    }
}
