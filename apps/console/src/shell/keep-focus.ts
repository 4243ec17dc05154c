/** When the element with the focus leaves the page, the keyboard carries on from the nearest thing that is left. */
export function keepFocus(): void {
  let focused: EventTarget | undefined;
  let onPage: HTMLElement[] = [];

  addEventListener('focusin', (event) => {
    const path = event.composedPath().filter((step) => step instanceof HTMLElement);
    [focused] = path;
    if (!path.some((step) => step instanceof HTMLDialogElement)) onPage = path;
  });

  new MutationObserver(() => {
    if (!(focused instanceof HTMLElement) || focused.isConnected || document.activeElement !== document.body) return;
    const nearest = onPage.find(({ isConnected }) => isConnected);
    if (nearest && nearest.tabIndex < 0) nearest.tabIndex = -1;
    nearest?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
