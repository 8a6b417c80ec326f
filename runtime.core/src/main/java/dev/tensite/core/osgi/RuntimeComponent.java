package dev.tensite.core.osgi;

import dev.tensite.TensorRuntime;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.SiteRegistry;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ServiceScope;

/** Gives each consuming bundle its own runtime, so that its models close when it stops. */
@Component(service = TensorRuntime.class, scope = ServiceScope.BUNDLE)
public final class RuntimeComponent extends LocalRuntime {
    @Activate
    public RuntimeComponent(
            @Reference SiteRegistry registry, @Reference Settings settings, @Reference ModelFormat format) {
        super(registry, settings, format);
    }

    @Deactivate
    void deactivate() {
        close();
    }
}
