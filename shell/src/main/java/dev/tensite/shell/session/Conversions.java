package dev.tensite.shell.session;

import java.io.File;
import java.util.stream.Stream;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/**
 * Lets Felix's commands take a bundle by its id or its symbolic name, and shows the bundles and files that they return
 * by name. Gogo leaves both to the shell.
 */
@Component(
        property = {
            Converter.CONVERTER_CLASSES + "=org.osgi.framework.Bundle",
            Converter.CONVERTER_CLASSES + "=java.io.File"
        })
public final class Conversions implements Converter {
    private final BundleContext context;

    @Activate
    public Conversions(BundleContext context) {
        this.context = context;
    }

    @Override
    public @Nullable Object convert(Class<?> type, Object word) {
        String text = word.toString();
        return Stream.of(context.getBundles())
                .filter(bundle -> type == Bundle.class)
                .filter(bundle ->
                        text.equals(Long.toString(bundle.getBundleId())) || text.equals(bundle.getSymbolicName()))
                .findFirst()
                .orElse(null);
    }

    @Override
    public @Nullable CharSequence format(Object target, int level, Converter others) {
        return target instanceof Bundle || target instanceof File ? target.toString() : null;
    }
}
