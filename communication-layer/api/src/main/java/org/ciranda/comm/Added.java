package org.ciranda.comm;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a field that was added to a record after the record was first released. An older reader skips the field. A newer
 * reader that does not find it gets false, 0, or an empty string, {@link Bytes}, list or {@code Optional}. So the field has
 * one of those types, and that value must mean what the record meant before.
 *
 * <p>Added fields come last, in the order of their numbers. One can be removed again, but its number is never reused.
 */
@Target(ElementType.RECORD_COMPONENT)
@Retention(RetentionPolicy.RUNTIME)
public @interface Added {
    /** From 1, and unique within the record. */
    int value();
}
