package dev.tensite.core.osgi;

import dev.tensite.admin.Installer;
import dev.tensite.core.install.BundleInstaller;
import dev.tensite.core.install.SiteServices;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.SiteRegistry;
import java.util.ArrayList;
import java.util.List;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Puts the site registry and its installer into the framework. It registers the registry itself, once that tracks sites:
 * the auto site both needs the registry and is found by it, a circle that Declarative Services would have to break.
 */
@Component(
        service = {},
        immediate = true)
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=\"dev.tensite.core.sites.SiteRegistry,dev.tensite.admin.Installer\"")
public final class RegistryComponent extends SiteRegistry {
    private final BundleContext context;
    private final Settings settings;
    private final SiteServices services;
    private final BundleInstaller installer;
    private final List<ServiceRegistration<?>> registrations = new ArrayList<>();

    @Activate
    public RegistryComponent(BundleContext context, @Reference Settings settings) {
        this.context = context;
        settings.add(dispatches());
        this.settings = settings;
        this.services = new SiteServices(context, this, settings);
        this.installer = new BundleInstaller(context, this, services, settings);
    }

    @Activate
    void activate() {
        services.open();
        registrations.add(context.registerService(Installer.class, installer, null));
        registrations.add(context.registerService(SiteRegistry.class, this, null));
    }

    @Deactivate
    void deactivate() {
        installer.close();
        registrations.reversed().forEach(ServiceRegistration::unregister);
        services.close();
        settings.remove(dispatches());
    }
}
