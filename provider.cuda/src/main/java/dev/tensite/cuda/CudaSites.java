package dev.tensite.cuda;

import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Setting;
import dev.tensite.cuda.driver.DriverLibrary;
import dev.tensite.cuda.driver.Gpu;
import dev.tensite.cuda.driver.NoGpuException;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.TensorExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Registers {@code cuda} for the first GPU, and {@code cuda:1} and so on for the others. */
@Component(service = Configurable.class)
public final class CudaSites implements Configurable {
    private static final String FIRST = "cuda";

    /** The kernels are written for this compute capability, and the driver compiles them for any later one. */
    private static final int OLDEST_MAJOR = 7;

    private final BundleContext context;
    private final List<TensorExecutor> sites = new ArrayList<>();
    private final List<ServiceRegistration<TensorExecutor>> registrations = new ArrayList<>();

    @Activate
    public CudaSites(BundleContext context) {
        this.context = context;
    }

    /** A site for each GPU, or one absent site. */
    static List<TensorExecutor> discover() {
        try {
            return DriverLibrary.findGpus().stream().map(CudaSites::siteOf).toList();
        } catch (NoGpuException e) {
            DeviceIdentity none = DeviceIdentity.of("none", "none", FIRST);
            return List.of(new AbsentSite(FIRST, none, String.valueOf(e.getMessage())));
        }
    }

    private static TensorExecutor siteOf(Gpu gpu) {
        String name = gpu.ordinal() == 0 ? FIRST : FIRST + ":" + gpu.ordinal();
        if (gpu.major() < OLDEST_MAJOR) {
            return new AbsentSite(
                    name,
                    gpu.identity(),
                    gpu.name() + " has compute capability " + gpu.capability() + ", but the site needs " + OLDEST_MAJOR
                            + ".0 or newer; choose another GPU with CUDA_VISIBLE_DEVICES");
        }
        return new CudaSite(name, gpu);
    }

    @Override
    public List<Setting<?>> settings() {
        return CudaSettings.ALL;
    }

    /** The sites are registered here and not at activation, so that none gets a call before it has its settings. */
    @Override
    public synchronized void configure(Map<String, String> values) {
        boolean first = sites.isEmpty();
        if (first) {
            sites.addAll(discover());
        }
        for (TensorExecutor site : sites) {
            if (site instanceof CudaSite present) {
                present.configure(values);
            }
            if (first) {
                registrations.add(context.registerService(TensorExecutor.class, site, null));
            }
        }
    }

    @Deactivate
    synchronized void deactivate() {
        registrations.forEach(ServiceRegistration::unregister);
        for (TensorExecutor site : sites) {
            if (site instanceof CudaSite present) {
                present.close();
            }
        }
    }
}
