--!strict
-- A rope that lags and twangs: a Bézier curve whose middle control point rides on a spring.
-- It needs parts named Start and End in the workspace.

local RunService = game:GetService("RunService")
local Spring = require(game:GetService("ReplicatedStorage").Spring)

local LINKS, SAG = 16, Vector3.new(0, -4, 0)
local first: BasePart, last: BasePart = workspace:WaitForChild("Start"), workspace:WaitForChild("End")

local function rest(): Vector3
	return (first.Position + last.Position) / 2 + SAG
end
local control = Spring.new(1, 4, 80, rest(), nil, rest())

local knots: { Attachment } = {}
for index = 1, LINKS + 1 do
	knots[index] = Instance.new("Attachment")
	knots[index].Parent = workspace.Terrain
	if index > 1 then
		local beam = Instance.new("Beam")
		beam.Attachment0, beam.Attachment1 = knots[index - 1], knots[index]
		beam.Width0, beam.Width1, beam.FaceCamera = 0.2, 0.2, true
		beam.Parent = knots[index]
	end
end

RunService.RenderStepped:Connect(function()
	control:SetGoal(rest())
	local middle = control.Offset
	for index, knot in knots do
		local t = (index - 1) / LINKS
		knot.WorldPosition = first.Position * (1 - t) ^ 2 + middle * (2 * t * (1 - t)) + last.Position * t ^ 2
	end
end)
