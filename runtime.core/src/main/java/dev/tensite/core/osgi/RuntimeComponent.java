package dev.tensite.core.osgi;

import dev.tensite.TensorRuntime;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.OpenModels;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.SiteRegistry;
import java.util.Optional;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ServiceScope;

/** Gives each consuming bundle its own runtime, so that its models close when it stops. */
@Component(service = TensorRuntime.class, scope = ServiceScope.BUNDLE)
public final class RuntimeComponent extends LocalRuntime {
    private static final String ADMIN_PACKAGE = "dev.tensite.admin";

    private final BundleContext context;
    private final OpenModels models;

    @Activate
    public RuntimeComponent(
            BundleContext context,
            @Reference SiteRegistry registry,
            @Reference Settings settings,
            @Reference ModelFormat format,
            @Reference OpenModels models) {
        super(registry, settings, format);
        this.context = context;
        this.models = models;
        models.add(this);
    }

    @Override
    protected <T> Optional<T> findService(Class<T> type) {
        return Optional.of(type)
                .filter(wanted -> wanted.getPackageName().equals(ADMIN_PACKAGE))
                .map(context::getServiceReference)
                .map(context::getService);
    }

    @Deactivate
    void deactivate() {
        models.remove(this);
        close();
    }
}
