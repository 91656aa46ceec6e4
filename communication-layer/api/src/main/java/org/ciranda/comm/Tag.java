package org.ciranda.comm;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The number that stands for a record on the wire and on disk. A message's tag is unique among all messages. The tag of
 * a sealed interface's record is unique within that interface. A tag never changes and is never reused.
 *
 * <p>Ciranda's own messages use the tags below 1,000. A record with no tag gets the hash of its simple name, and so
 * cannot be renamed.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Tag {
    int value();
}
