package org.ciranda.samples.airtraffic;

import java.io.Serializable;
import org.ciranda.samples.maxflow.Algorithm;

/** The input of one task: how many of this scenario's flights can the airspace take, by this algorithm? */
public record Question(Scenario scenario, Algorithm algorithm) implements Serializable {}
