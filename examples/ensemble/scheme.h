/* Three-body systems under gravity with G = 1, by the fourth-order Hermite predictor-corrector: Makino and Aarseth's
 * scheme, with the corrector in its time-symmetric form. It works on the plain structs that hermite.h declares. */
#ifndef ENSEMBLE_SCHEME_H
#define ENSEMBLE_SCHEME_H
SLEY_SOURCE(scheme)

enum { RUNNING, EJECTION, CLOSE_ENCOUNTER };

typedef struct rules {
    double step;
    double nearest, farthest; /* a system stops when two of its bodies are nearer or farther apart */
} rules;

/* Sets each body's acceleration and its rate of change from the positions and velocities, and gives the fate. */
sley_inline int64_t attract(orrery *s, rules limits)
{
    int64_t fate = RUNNING;
    sley_unroll
    for (int n = 0; n < 3 * BODIES; n++)
        s->bodies[n / 3].acc[n % 3] = s->bodies[n / 3].jerk[n % 3] = 0;
    sley_unroll
    for (int n = 0; n < BODIES; n++) { /* of three bodies, each and the next make all the pairs */
        body *const a = &s->bodies[n], *const b = &s->bodies[(n + 1) % BODIES];
        const double r[3] = {b->pos[0] - a->pos[0], b->pos[1] - a->pos[1], b->pos[2] - a->pos[2]};
        const double v[3] = {b->vel[0] - a->vel[0], b->vel[1] - a->vel[1], b->vel[2] - a->vel[2]};
        const double square = r[0] * r[0] + r[1] * r[1] + r[2] * r[2], inverse = 1 / sqrt(square);
        const double cube = inverse * inverse * inverse;
        const double rate = 3 * (r[0] * v[0] + r[1] * v[1] + r[2] * v[2]) * inverse * inverse;
        sley_unroll
        for (int k = 0; k < 3; k++) {
            const double pull = r[k] * cube, change = (v[k] - rate * r[k]) * cube;
            a->acc[k] += b->mass * pull;
            b->acc[k] -= a->mass * pull;
            a->jerk[k] += b->mass * change;
            b->jerk[k] -= a->mass * change;
        }
        fate = square > limits.farthest * limits.farthest ? EJECTION : fate;
        fate = square < limits.nearest * limits.nearest ? CLOSE_ENCOUNTER : fate;
    }
    return fate;
}

/* A system that has stopped takes steps of no length, so that there is no branch to keep lanes apart. */
sley_inline void take_step(orrery *s, rules limits)
{
    const double h = s->fate == RUNNING ? limits.step : 0, half = h / 2, third = h * (1.0 / 3),
                 twelfth = h * h * (1.0 / 12);
    orrery next;
    sley_unroll
    for (int n = 0; n < 3 * BODIES; n++) {
        const body *const now = &s->bodies[n / 3];
        const int k = n % 3;
        next.bodies[n / 3].mass = now->mass;
        next.bodies[n / 3].pos[k] = now->pos[k] + h * (now->vel[k] + half * (now->acc[k] + third * now->jerk[k]));
        next.bodies[n / 3].vel[k] = now->vel[k] + h * (now->acc[k] + half * now->jerk[k]);
    }
    const int64_t fate = attract(&next, limits);
    sley_unroll
    for (int n = 0; n < 3 * BODIES; n++) {
        body *const now = &s->bodies[n / 3];
        const int k = n % 3;
        const double acc = next.bodies[n / 3].acc[k], jerk = next.bodies[n / 3].jerk[k];
        const double vel = now->vel[k] + half * (now->acc[k] + acc) + twelfth * (now->jerk[k] - jerk);
        now->pos[k] += half * (now->vel[k] + vel) + twelfth * (now->acc[k] - acc);
        now->vel[k] = vel;
        now->acc[k] = acc;
        now->jerk[k] = jerk;
    }
    s->time += h;
    s->fate = s->fate == RUNNING ? fate : s->fate;
}

#endif
