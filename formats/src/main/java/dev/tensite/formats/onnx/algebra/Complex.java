package dev.tensite.formats.onnx.algebra;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** A tensor of complex numbers as two real ones. The imaginary part may be absent, which saves the products with it. */
record Complex(Term real, Optional<Term> imaginary) {
    Complex(Term real, Term imaginary) {
        this(real, Optional.of(imaginary));
    }

    /** Reads ONNX's form, whose last axis holds a real part and perhaps an imaginary one. */
    static Complex of(Term x) {
        if (x.rank() < 2 || (x.extent(-1) != 1 && x.extent(-1) != 2)) {
            throw new BadRequestException(
                    x + " is no signal: a last axis of 1 or 2 must hold the parts of each number");
        }
        return new Complex(Axes.at(x, -1, 0), x.extent(-1) == 2 ? Optional.of(Axes.at(x, -1, 1)) : Optional.empty());
    }

    /** {@code exp(-2 pi i * steps / period)} for int64 steps, which are reduced first so that no precision is lost. */
    static Complex roots(Term steps, long period, ElementType type) {
        Term turns = steps.zip(Binary.REM, steps.scalar((double) period)).cast(ElementType.FLOAT64);
        Term angles = turns.mul(-2 * Math.PI / (double) period);
        return new Complex(
                angles.map(Unary.COS).cast(type), angles.map(Unary.SIN).cast(type));
    }

    Term packed() {
        return Axes.stack(-1, List.of(real, imaginary.orElseGet(() -> Axes.zeros(real, real.shape()))));
    }

    /** Applies a linear function to both parts. */
    Complex map(UnaryOperator<Term> function) {
        return new Complex(function.apply(real), imaginary.map(function));
    }

    Complex conjugate() {
        return new Complex(real, imaginary.map(Term::neg));
    }

    /** Multiplies by an elementwise or matrix product; the other side must have an imaginary part. */
    Complex times(Complex other, BinaryOperator<Term> product) {
        Term otherImaginary = other.imaginary.orElseThrow();
        Term re = product.apply(real, other.real);
        Term im = product.apply(real, otherImaginary);
        return imaginary
                .map(part -> new Complex(
                        re.sub(product.apply(part, otherImaginary)), im.add(product.apply(part, other.real))))
                .orElseGet(() -> new Complex(re, im));
    }
}
