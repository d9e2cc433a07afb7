foreach(device IN LISTS devices)
  sley_test(installed.${device} programs SLEY_DEVICE=${device} sh ${scripts}/installed.sh)
endforeach()
