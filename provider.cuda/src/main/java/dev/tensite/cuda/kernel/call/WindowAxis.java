package dev.tensite.cuda.kernel.call;

import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Window;

/** One axis of a {@link Window} as a kernel sees it. */
public record WindowAxis(Code code, int axis) {
    /** The window slides over the last axes of the data. */
    public static void bind(Arguments arguments, Window window, Placed data) {
        int axes = window.size().size();
        for (int axis = 0; axis < axes; axis++) {
            arguments
                    .integer("window_size" + axis, window.size().get(axis))
                    .integer("window_stride" + axis, window.strides().get(axis))
                    .integer("window_dilation" + axis, window.dilations().get(axis))
                    .integer("window_start" + axis, -window.padBefore().get(axis))
                    .integer("window_limit" + axis, data.extent(axis - axes));
        }
    }

    public Val size() {
        return parameter("size");
    }

    /** Where in the data the window of a result starts. */
    public Val origin(Val result) {
        return result.mulAdd(parameter("stride"), parameter("start"));
    }

    public Val position(Val origin, Val tap) {
        return tap.mulAdd(parameter("dilation"), origin);
    }

    /** False in the padding. */
    public Val contains(Val position) {
        return position.below(parameter("limit"));
    }

    private Val parameter(String name) {
        return code.integer("window_" + name + axis);
    }
}
