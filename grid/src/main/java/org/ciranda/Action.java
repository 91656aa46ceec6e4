package org.ciranda;

import java.io.Serializable;

/** One task that needs no input and gives no result. */
@FunctionalInterface
public interface Action extends Runnable, Serializable {}
