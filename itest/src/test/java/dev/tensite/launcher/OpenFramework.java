package dev.tensite.launcher;

import dev.tensite.TensorRuntime;
import org.osgi.framework.BundleContext;

/** The launcher's framework, for tests that register services of their own in it. */
public final class OpenFramework implements AutoCloseable {
    private final Container container = new Container(Container.defaultStorage(), Container.Purpose.LIBRARY);

    public OpenFramework() {
        container.start();
    }

    public BundleContext context() {
        return container.context();
    }

    public TensorRuntime runtime() {
        return container.service(TensorRuntime.class);
    }

    @Override
    public void close() {
        container.close();
    }
}
