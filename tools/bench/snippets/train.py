"""Tutorial NUMBER."""

import torch

model = torch.nn.Linear(8, 1).to("cuda:0")
optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
for step in range(100):
    loss = model(torch.ones(4, 8, device="cuda:0")).square().mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    print(step, loss.item(), flush=True)
