--!strict
-- The camera dips when the character lands. Put this in StarterCharacterScripts.

local RunService = game:GetService("RunService")
local Spring = require(game:GetService("ReplicatedStorage").Spring)

local humanoid: Humanoid = script.Parent:WaitForChild("Humanoid")
local recoil = Spring.new(8, 30, 400, 0) -- mass, damping, stiffness; at rest at 0

humanoid.StateChanged:Connect(function(_: Enum.HumanoidStateType, state: Enum.HumanoidStateType)
	if state == Enum.HumanoidStateType.Landed then
		recoil:AddVelocity(-10)
	end
end)

RunService.RenderStepped:Connect(function()
	humanoid.CameraOffset = Vector3.new(0, recoil.Offset, 0)
end)
