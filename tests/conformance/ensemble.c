/* The ensemble example's integrator, against what is known of orbits. */
#include "../../examples/ensemble/advance.h"
#include "support.h"

/* Runs copies of the system in several blocks, and gives the last. */
static orrery integrate(orrery start, double duration, int steps, double nearest, double farthest)
{
    enum { COUNT = 70 };
    const rules limits = {duration / steps, nearest, farthest};
    sley_array systems = sley_create_records(orrery, COUNT);
    orrery end;
    assert_ok(sley_fill_with(systems, &start));
    assert_ok(prepare(systems.extent, systems, limits));
    assert_ok(advance(systems, limits, steps));
    assert_ok(sley_get(&end, systems, COUNT - 1));
    assert_ok(sley_destroy(&systems));
    return end;
}

static double distance_between(const orrery *a, const orrery *b, int bodies)
{
    double sum = 0;
    for (int n = 0; n < 3 * bodies; n++)
        sum += pow(a->bodies[n / 3].pos[n % 3] - b->bodies[n / 3].pos[n % 3], 2);
    return sqrt(sum);
}

/* Two bodies of mass 1/2 at the far point of an orbit of semi-major axis 1, whose period is 2 pi. The third has no
 * mass. */
static orrery binary(double eccentricity)
{
    const double x = (1 + eccentricity) / 2, v = sqrt((1 - eccentricity) / (1 + eccentricity)) / 2;
    return (orrery){.bodies = {{.mass = 0.5, .pos = {x}, .vel = {0, v}},
                               {.mass = 0.5, .pos = {-x}, .vel = {0, -v}},
                               {.pos = {0, 0, 50}}}};
}

static double miss_after_an_orbit(int steps)
{
    const orrery start = binary(0.5), end = integrate(start, 2 * M_PI, steps, 0, 100);
    assert_int_equal(end.fate, RUNNING);
    return distance_between(&start, &end, 2);
}

TEST(a_kepler_orbit_closes)
{
    assert_true(miss_after_an_orbit(4000) < 1e-9);
}

TEST(the_error_falls_16_fold_when_the_step_halves)
{
    assert_true(fabs(miss_after_an_orbit(2000) / miss_after_an_orbit(4000) - 16) < 1);
}

/* Chenciner and Montgomery's orbit, with Simo's initial values, which have eight digits. */
TEST(the_figure_eight_returns_after_its_period)
{
    const double x = 0.97000436, y = -0.24308753, vx = -0.93240737, vy = -0.86473146, period = 6.32591398;
    const orrery start = {.bodies = {{.mass = 1, .pos = {x, y}, .vel = {-vx / 2, -vy / 2}},
                                     {.mass = 1, .pos = {-x, -y}, .vel = {-vx / 2, -vy / 2}},
                                     {.mass = 1, .vel = {vx, vy}}}};
    const orrery halfway = integrate(start, period / 2, 2000, 0.1, 10), end = integrate(start, period, 4000, 0.1, 10);
    assert_true(distance_between(&start, &halfway, 3) > 0.5);
    assert_true(distance_between(&start, &end, 3) < 1e-6);
}

TEST(a_system_stops_by_itself)
{
    orrery fleeing = binary(0);
    fleeing.bodies[2].vel[2] = 10;
    const orrery ejected = integrate(fleeing, 4, 4000, 0.1, 60),
                 grazed = integrate(binary(0.95), 2 * M_PI, 4000, 0.1, 100);
    assert_int_equal(ejected.fate, EJECTION);
    assert_true(fabs(ejected.time - 1) < 0.01);
    assert_true(fabs(ejected.bodies[2].pos[2] - 60) < 0.02);
    assert_int_equal(grazed.fate, CLOSE_ENCOUNTER);
    assert_true(fabs(grazed.time - M_PI) < 0.05);
}

RUN_TESTS(CASE(a_kepler_orbit_closes), CASE(the_error_falls_16_fold_when_the_step_halves),
          CASE(the_figure_eight_returns_after_its_period), CASE(a_system_stops_by_itself))
