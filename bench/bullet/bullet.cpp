// Steps the spheres of a file from `prill run --final` in Bullet, inside a box of walls, and prints the seconds that
// the timed steps took. against_bullet.py drives it, with every setting as NAME=VALUE.
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct settings {
    std::map<std::string, std::string> texts;

    btScalar number(const std::string &name) const {
        return std::stof(texts.at(name));
    }
};

struct sphere {
    btVector3 position, velocity, spin;
    btScalar radius, mass;
};

std::vector<sphere> read_spheres(const std::string &path) {
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line))
        throw std::runtime_error("cannot read " + path);
    std::vector<sphere> spheres;
    while (std::getline(file, line)) {
        std::istringstream row(line);
        const auto next = [&row] {
            std::string cell;
            std::getline(row, cell, ',');
            return static_cast<btScalar>(std::stod(cell));
        };
        next(); // the id
        sphere read;
        read.position = btVector3{next(), next(), next()};
        read.radius = next();
        read.velocity = btVector3{next(), next(), next()};
        read.spin = btVector3{next(), next(), next()};
        read.mass = next();
        spheres.push_back(read);
    }
    return spheres;
}

std::unique_ptr<btBroadphaseInterface> make_broadphase(const std::string &name, const btVector3 &box, size_t count) {
    if (name == "sweep") {
        const bool without_ray_casts = true;
        return std::make_unique<bt32BitAxisSweep3>(-box, 2 * box, static_cast<unsigned>(count) + 16, nullptr,
                                                   without_ray_casts);
    }
    if (name != "tree" && name != "deferred-tree")
        throw std::runtime_error("unknown broadphase " + name);
    auto tree = std::make_unique<btDbvtBroadphase>();
    tree->m_deferedcollide = name == "deferred-tree"; // one tree-against-tree pass, not a query per moved sphere
    return tree;
}

// With the default pools, all but the first few thousand contacts would come from the general allocator. A pool
// counts its bytes in an int, which limits it.
btDefaultCollisionConstructionInfo roomy_pools(size_t count) {
    btDefaultCollisionConstructionInfo pools;
    pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize =
        static_cast<int>(std::min<size_t>(10 * count + 4096, 2000000));
    return pools;
}

class simulation {
  public:
    simulation(const settings &given, const std::vector<sphere> &spheres)
        : box(given.number("side"), given.number("side"), given.number("height")),
          // Bullet multiplies the two bodies' coefficients.
          restitution(btSqrt(given.number("restitution"))), friction(btSqrt(given.number("friction"))),
          dt(given.number("dt")), configuration(roomy_pools(spheres.size())), dispatcher(&configuration),
          broadphase(make_broadphase(given.texts.at("broadphase"), box, spheres.size())),
          world(&dispatcher, broadphase.get(), &solver, &configuration) {
        world.setGravity(btVector3(0, 0, -given.number("gravity")));
        world.setForceUpdateAllAabbs(false);
        world.getSolverInfo().m_restitutionVelocityThreshold = 2 * given.number("gravity") * dt; // as in prill
        for (const sphere &each : spheres)
            add_sphere(each);
        add_walls();
        broadphase->calculateOverlappingPairs(&dispatcher);
    }

    void step(long steps) {
        for (long i = 0; i < steps; i++)
            world.stepSimulation(dt, 0);
    }

    void write(const std::string &path) const {
        std::ofstream file(path);
        file.precision(9);
        file << "x,y,z,vx,vy,vz,wx,wy,wz,radius,mass\n";
        for (size_t i = 0; i < balls.size(); i++) {
            const btRigidBody &body = bodies[i];
            for (const btVector3 &vector :
                 {body.getCenterOfMassPosition(), body.getLinearVelocity(), body.getAngularVelocity()})
                file << vector.x() << ',' << vector.y() << ',' << vector.z() << ',';
            file << balls[i].getRadius() << ',' << body.getMass() << '\n';
        }
        if (!file.flush())
            throw std::runtime_error("cannot write " + path);
    }

  private:
    btRigidBody &add_body(btCollisionShape &shape, btScalar mass, const btVector3 &position) {
        btRigidBody::btRigidBodyConstructionInfo definition(mass, nullptr, &shape);
        shape.calculateLocalInertia(mass, definition.m_localInertia);
        definition.m_startWorldTransform.setOrigin(position);
        definition.m_restitution = restitution;
        definition.m_friction = friction;
        btRigidBody &body = bodies.emplace_back(definition);
        body.setFlags(0); // a sphere has no gyroscopic torque to compute
        world.addRigidBody(&body);
        return body;
    }

    void add_sphere(const sphere &given) {
        btRigidBody &body = add_body(balls.emplace_back(given.radius), given.mass, given.position);
        body.setLinearVelocity(given.velocity);
        body.setAngularVelocity(given.spin);
        body.setActivationState(DISABLE_DEACTIVATION);
    }

    // Slabs, because the endless bounds of a plane would pair it with every sphere.
    void add_walls() {
        const btScalar half_thickness = 2;
        for (int axis = 0; axis < 3; axis++)
            for (const btScalar middle : {-half_thickness, box[axis] + half_thickness}) {
                btVector3 half_sides = box / 2 + btVector3(half_thickness, half_thickness, half_thickness);
                btVector3 centre = box / 2;
                half_sides[axis] = half_thickness;
                centre[axis] = middle;
                add_body(slabs.emplace_back(half_sides), 0, centre);
            }
    }

    btVector3 box;
    btScalar restitution, friction, dt;
    std::deque<btSphereShape> balls;
    std::deque<btBoxShape> slabs;
    std::deque<btRigidBody> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher;
    std::unique_ptr<btBroadphaseInterface> broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world;
};

[[noreturn]] void run(const settings &given) {
    simulation spheres(given, read_spheres(given.texts.at("start")));
    spheres.step(std::stol(given.texts.at("warm_up")));
    const auto began = std::chrono::steady_clock::now();
    spheres.step(std::stol(given.texts.at("steps")));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    spheres.write(given.texts.at("final"));
    std::printf("%.9g\n", taken.count());
    std::exit(0); // Bullet takes a time quadratic in the number of bodies to take a world apart
}

} // namespace

int main(int count, char **arguments) {
    try {
        settings given;
        for (int i = 1; i < count; i++) {
            const std::string argument = arguments[i];
            given.texts[argument.substr(0, argument.find('='))] = argument.substr(argument.find('=') + 1);
        }
        run(given);
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "prill_bullet: %s\n", failure.what());
        return 2;
    }
}
