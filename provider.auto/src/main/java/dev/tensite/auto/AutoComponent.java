package dev.tensite.auto;

import dev.tensite.admin.Routing;
import dev.tensite.core.sites.ProfileFolder;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.TensorExecutor;
import java.util.List;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Registers the auto site and its services. It does so itself, once the registry is there: as a declared service the
 * site would be asked for by the registry that it is waiting for.
 */
@Component(service = {})
public final class AutoComponent {
    private final AutoSite site;
    private final List<ServiceRegistration<?>> registrations;

    @Activate
    public AutoComponent(BundleContext context, @Reference SiteRegistry registry) {
        site = new AutoSite(registry);
        registrations = List.of(
                context.registerService(TensorExecutor.class, site, null),
                context.registerService(Routing.class, site.routing(), null),
                context.registerService(ProfileFolder.class, site.profileFolder(), null));
    }

    @Deactivate
    void deactivate() {
        registrations.reversed().forEach(ServiceRegistration::unregister);
        site.close();
    }
}
