/** The model that a blank page starts from. */
export const STARTER = `title My pendulum

parameter length = 1m in 0.2..2
coordinate angle = 60deg, speed = 0 in -10..10

# Say where each mass is, with y up.
let x = length*sin(angle)
let y = -length*cos(angle)
body bob = 1 at (x, y)
rod (0, 0) bob

# For chaos, take the # off these three lines.
# coordinate elbow = 170deg
# body tip = 1 at (x + sin(elbow), y - cos(elbow))
# rod bob tip
`;

/** Each kind of line, by example. */
export const LINES = `title A name
parameter k = 40N/m in 0..100
coordinate a = 30deg
variable n = 0
let h = 1 - cos(a)
body b = MASS at (X, Y[, Z])
  … with INERTIA turned ANGLE
  … radius R
spring (0, 0) b = STIFFNESS, LENGTH
rod (0, 0) b [= LENGTH]
string (0, 0) b = LENGTH [bounce E]
constraint y = x^2
limit a >= -10deg [bounce E]
friction a' = FORCE [static FORCE]
  … as NAME   # its force as a column
when a > 0 [and a' < 1]: a' = 2, n = n + 1
when n > 9: stop
kinetic a'^2/2
potential k*h
force a = -0.1*a' + cos(2*t)
period pi
a'' = -sin(a)   # or the equation itself
n' = -n
for i in 1..5: coordinate x[i] = 0
column height = h
preset wide: a=170deg
duration 20s
map a by a_rate: flip-time`;
